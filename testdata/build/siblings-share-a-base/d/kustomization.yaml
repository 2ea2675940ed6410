{resources: [../base], namePrefix: d-, components: [../debug]}
