image:
  tag: 2.5.0-checkout.3
