- &shop {team: shop, members: [web, api], n: no}
- <<: *shop
  team: data
