resources: [objects.yaml]
namespace: shop
