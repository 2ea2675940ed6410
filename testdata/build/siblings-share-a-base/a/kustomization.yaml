{resources: [../base], namePrefix: a-}
