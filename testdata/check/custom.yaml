# What kube-apiserver 1.34 does with a custom resource whose `spec` has this schema.
# `takes` and `refuses` are values of `spec`; `takesUpdates` and `refusesUpdates` are pairs of an old and a new one.
# A row with `isRefused` is a schema that the server refuses.
- schema: {type: integer, minimum: 1, maximum: 9, exclusiveMaximum: true}
  takes: [1, 8]
  refuses: [0, 9, 1.5, "3", true, [], {}]
- schema: {type: integer, format: int32, multipleOf: 5}
  takes: [0, -5, 5000000000]
  refuses: [7, 5000000001]
- schema: {type: number, multipleOf: 0.1, minimum: 0, exclusiveMinimum: true}
  takes: [0.3, 2.5, 0.7]
  refuses: [0, 0.35, "1"]
- schema: {type: boolean}
  takes: [true]
  refuses: ["true", 0]
- schema: {type: string, minLength: 2, maxLength: 3}
  takes: [ab, ééé]
  refuses: ["", é, abcd, 12]
- schema: {type: string, pattern: '\d+[\w.-]'}
  takes: [a1b, 1-]
  refuses: [a, ٣a]
- schema: {type: string, pattern: '^(?i)[a-z-_]+\/[^\s]*$'}
  takes: [A_-/x]
  refuses: [a/ b]
- schema: {type: integer, enum: [1, 2]}
  takes: [1, 2]
  refuses: [3]
- schema: {x-kubernetes-int-or-string: true, pattern: '^\d+%$'}
  takes: [5, 5%]
  refuses: [five, 1.5, true, {}]
- schema: {type: string, format: byte}
  takes: [YQ==, YWJj]
  refuses: ["", YQ, "YWJj\n", a b=]
- schema: {type: string, format: date}
  takes: ["2028-02-29"]
  refuses: ["2030-02-29", "2030-1-1", "2030-01-01T00:00:00Z"]
- schema: {type: string, format: date-time}
  takes: ["2030-01-31T12:00:00Z", "2030-01-31t12:00:00.5+01:00"]
  refuses: ["2030-01-31", "2030-01-31T12:00:00", "2030-01-31T24:00:00Z", "2030-01-31 12:00:00Z", ""]
- schema: {type: string, format: duration}
  takes: [1h30m, 3 days, 1w, "0", -1.5s, P1D]
  refuses: ["30", soon, 1y, ""]
- schema: {type: string, format: uri}
  takes: ["https://a.example:8443/x?y#z", /path, "mailto:a@b", "localhost:80", "http://[::1]/", "s3://a/b c"]
  refuses: [a.example, "", "http://a b/", "http://a:port/", "http://a/%zz", "10.0.0.1:80"]
- schema: {type: string, format: email}
  takes: [a@b, a.b+c@d.example, A B <a@b.example>]
  refuses: [a, a@, "@b", a b@c, a@b@c, a..b@c]
- schema: {type: string, format: hostname}
  takes: [a, web, a-b, my-web.example.com, bücher.example]
  refuses: [my-web, -a.example, a_b.example, a.example., 10.0.0.1, "*.example.com", ""]
- schema: {type: string, format: ipv4}
  takes: [10.0.0.1, 010.0.0.1, "::ffff:1.2.3.4"]
  refuses: [10.0.0, 10.0.0.256, "::1"]
- schema: {type: string, format: ipv6}
  takes: ["::1", "2001:db8::1"]
  refuses: [10.0.0.1, "1::2::3"]
- schema: {type: string, format: cidr}
  takes: [10.0.0.1/8, "::/0"]
  refuses: [10.0.0.0, 10.0.0.0/33]
- schema: {type: string, format: mac}
  takes: ["aa:bb:cc:00:11:22", aabb.cc00.1122]
  refuses: ["aa:bb:cc:00:11", "aa:bb-cc:00:11:22"]
- schema: {type: string, format: uuid4}
  takes: [123e4567-e89b-42d3-a456-426614174000, 123E4567E89B42D3A456426614174000]
  refuses: [123e4567-e89b-12d3-a456-426614174000, 123e456-7e89b-42d3-a456-426614174000]
- schema: {type: string, format: isbn}
  takes: ["0321751043", 978-0321751041]
  refuses: ["0321751044"]
- schema: {type: string, format: creditcard}
  takes: [4111 1111 1111 1111]
  refuses: [4111 1111 1111 1112]
- schema: {type: string, format: invented}
  takes: [anything]
- schema: {type: array, minItems: 1, maxItems: 2, x-kubernetes-list-type: set, items: {type: number}}
  takes: [[1, 2]]
  refuses: [[], [1, 2, 3], [1, 1], [null], [a]]
- schema: {type: array, items: {type: string, default: a}}
  takes: [[null, a]]
- schema: {type: array, items: {type: string, nullable: true, enum: [a]}}
  takes: [[a]]
  refuses: [[null]]
- schema:
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [port, protocol]
    items: {type: object, required: [port], properties: {port: {type: integer}, protocol: {type: string, default: TCP}}}
  takes: [[{port: 1}, {port: 1, protocol: UDP}]]
  refuses: [[{port: 1}, {port: 1, protocol: TCP}], [{}], [{port: 1, name: a}]]
- schema: {type: object}
  takes: [{}]
  refuses: [{a: 1}, []]
- schema: {type: object, minProperties: 1, maxProperties: 2, additionalProperties: {type: string}}
  takes: [{a: b}, {a: b, c: d, e: null}]
  refuses: [{}, {a: null}, {a: 1}, {a: b, c: d, e: f}]
- schema: {type: object, additionalProperties: true}
  takes: [{a: 1, b: [2]}]
  refuses: [{a: {b: 1}}]
- schema: {type: object, additionalProperties: false}
  takes: [{}]
  refuses: [{a: 1}]
- schema:
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties: {tls: {type: object, properties: {enabled: {type: boolean}}}}
  takes: [{any: {thing: [null]}}]
  refuses: [{tls: {enable: true}}, {tls: 1}]
- schema: {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object}}
  takes: [[{a: 1}]]
- schema: {x-kubernetes-preserve-unknown-fields: true}
  takes: [1, a, [{a: 1}], {a: {b: 1}}]
- schema:
    type: object
    required: [a, b]
    properties:
      a: {type: string, nullable: true}
      b: {type: object, default: {c: 2}, required: [c], properties: {c: {type: integer, default: 1}}}
  takes: [{a: null}, {a: x, b: null}, {a: x, b: {}}]
  refuses: [{}, {a: x, b: {c: x}}]
- schema:
    type: object
    properties: {a: {type: integer}, b: {type: integer}, c: {type: integer}}
    oneOf: [{required: [a]}, {required: [b]}]
    allOf: [{properties: {a: {minimum: 1}}}]
    not: {required: [b, c]}
  takes: [{a: 1, c: 1}, {b: 0}]
  refuses: [{}, {a: 1, b: 1}, {a: 0}, {b: 1, c: 1}]
- schema: {type: string, anyOf: [{format: ipv4}, {pattern: ^x}]}
  takes: [1.2.3.4, xy]
  refuses: [yx]
- schema: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  takes: [{apiVersion: v1, kind: A}, {apiVersion: a/v1, kind: A, metadata: {name: "A:b"}, any: 1}]
  refuses:
  - {kind: A}
  - {apiVersion: a/b/c, kind: A}
  - {apiVersion: v1, kind: a b}
  - {apiVersion: v1, kind: A, metadata: {nme: a}}
  - {apiVersion: v1, kind: A, metadata: {name: a/b}}
  - {apiVersion: v1, kind: A, metadata: {labels: {a: b c}}}
- schema:
    type: object
    properties: {a-b: {type: integer}, c.d: {type: integer}, e_f: {type: integer}, namespace: {type: string, nullable: true}}
    x-kubernetes-validations:
    - rule: self.a__dash__b < self.c__dot__d && self.?e_f.orValue(0) < 5 && !has(self.__namespace__)
  takes: [{a-b: 1, c.d: 2}, {a-b: 1, c.d: 2, namespace: null}]
  refuses: [{a-b: 2, c.d: 2}, {a-b: 1}, {a-b: 1, c.d: 2, e_f: 5}, {a-b: 1, c.d: 2, namespace: a}]
- schema: {type: number, x-kubernetes-validations: [{rule: self / 2.0 == 0.5 || self > 10}]}
  takes: [1, 10.5]
  refuses: [2]
- schema: {x-kubernetes-int-or-string: true, x-kubernetes-validations: [{rule: self > 0}]}
  takes: [1]
  refuses: [0, a]
- schema: {type: string, format: duration, x-kubernetes-validations: [{rule: "self >= duration('1h')"}]}
  takes: [1d, 60m]
  refuses: [59m]
- schema: {type: string, format: date-time, x-kubernetes-validations: [{rule: "self - timestamp('2030-01-01T00:00:00Z') < duration('24h') && self.getFullYear() == 2030"}]}
  takes: ["2030-01-01T23:00:00Z"]
  refuses: ["2030-01-02T00:00:00Z"]
- schema: {type: string, format: byte, x-kubernetes-validations: [{rule: size(self) == 1}]}
  takes: [YQ==]
  refuses: [YWJj]
- schema: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "duration(self) > duration('0s')"}]}
  takes: [1.5h, 1µs, .5s, +1s]
  refuses: [1d, "1", 1h 30m, -1s, 1hx, ""]
- schema: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "quantity(self).compareTo(quantity('1Gi')) <= 0"}]}
  takes: [1024Mi, 1G, "1e9", 100m, .5Gi, "+1", 1.k, "-1"]
  refuses: [1025Mi, 1GB, 1K, 1 Gi, "", 1Ei, "1e30"]
- schema: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "isQuantity(self)"}]}
  takes: [1Ki, 5n, 5u, "1E3", "1e-3", 1E, 100000000000000000000000000Ei]
  refuses: [1ki, 1.2.3, " 1", 1mi]
- schema: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "isURL(self) && url(self).getScheme() in ['https', ''] && url(self).getPort() != '443'"}]}
  takes: ["HTTPS://a.example/x y", /x]
  refuses: ["https://a.example:443", "http://a.example", a.example]
- schema: {type: string, maxLength: 50, x-kubernetes-validations: [{rule: "isIP(self) ? ip(self).family() == 4 : cidr(self).prefixLength() >= 16"}]}
  takes: [10.0.0.1, 10.0.0.1/16]
  refuses: ["::1", 010.0.0.1, "::ffff:1.2.3.4", 10.0.0.0/8, 010.0.0.0/16, a]
- schema: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "isSemver(self) && semver(self).major() > 0"}]}
  takes: [1.2.3, 1.0.0-rc.1+a]
  refuses: [v1.2.3, "1.2", 0.1.0]
- schema: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "!format.dns1123Subdomain().validate(self).hasValue()"}]}
  takes: [a.b-c]
  refuses: [A, a..b, ""]
- schema: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "self.lowerAscii().split('/')[1].substring(1).indexOf('b') == 1 && self.size() == 5"}]}
  takes: [x/ééB]
  refuses: [abcde, abcd/, x/abc]
- schema: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "int(self.replace('%', '').trim()) <= 100"}]}
  takes: [50%, " -3"]
  refuses: [101%, half, 1.5%]
- schema:
    type: object
    maxProperties: 5
    additionalProperties: {type: string, maxLength: 9}
    x-kubernetes-validations: [{rule: "self.all(k, v, v != '') && !('x' in self)"}]
  takes: [{}, {a: b}]
  refuses: [{a: ""}, {x: a}]
- schema:
    type: array
    maxItems: 5
    items: {type: integer}
    x-kubernetes-validations: [{rule: "self.isSorted() && self.sum() <= 10 && self.max() > 0 && self.filter(n, n % 2 == 0).size() == 0"}]
  takes: [[1, 3]]
  refuses: [[3, 1], [5, 7], [1, 2], []]
- schema:
    type: array
    maxItems: 5
    x-kubernetes-list-type: set
    items: {type: integer}
    x-kubernetes-validations: [{rule: self == oldSelf}]
  takesUpdates: [[[1, 2], [2, 1]]]
  refusesUpdates: [[[1, 2], [1]]]
- schema: {type: array, maxItems: 5, items: {type: integer}, x-kubernetes-validations: [{rule: self == oldSelf}]}
  refusesUpdates: [[[1, 2], [2, 1]]]
- schema:
    type: array
    maxItems: 5
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [name]
    items:
      type: object
      required: [name]
      properties:
        name: {type: string}
        size: {type: integer, default: 1, x-kubernetes-validations: [{rule: self >= oldSelf}]}
  takesUpdates: [[[{name: a, size: 5}, {name: b}], [{name: b}, {name: a, size: 5}, {name: c, size: 0}]]]
  refusesUpdates: [[[{name: a, size: 5}], [{name: b}, {name: a}]]]
- schema:
    type: integer
    x-kubernetes-validations: [{rule: "oldSelf.hasValue() ? self > oldSelf.value() : self == 0", optionalOldSelf: true}]
  takes: [0]
  refuses: [1]
  takesUpdates: [[0, 1]]
  refusesUpdates: [[0, -1]]
- {isRefused: true, schema: {type: integer, maximum: 3, default: 4}}
- {isRefused: true, schema: {type: string, default: 1}}
- {isRefused: true, schema: {type: object, default: {b: 1}, properties: {a: {type: integer}}}}
- {isRefused: true, schema: {type: object, default: {}, required: [a], properties: {a: {type: integer, default: 1}}}}
- {isRefused: true, schema: {type: integer, default: 1, x-kubernetes-validations: [{rule: self > 1}]}}
- {isRefused: true, schema: {type: integer, x-kubernetes-validations: [{rule: self > 1 and self < 3}]}}
- {isRefused: true, schema: {type: integer, x-kubernetes-validations: [{rule: self + 1}]}}
- {isRefused: true, schema: {type: integer, x-kubernetes-validations: [{rule: "self == '1'"}]}}
- {isRefused: true, schema: {type: number, x-kubernetes-validations: [{rule: self == 1}]}}
- {isRefused: true, schema: {type: integer, x-kubernetes-validations: [{rule: size > 1}]}}
- {isRefused: true, schema: {type: integer, x-kubernetes-validations: [{rule: has(self)}]}}
- {isRefused: true, schema: {type: integer, x-kubernetes-validations: [{rule: self > 1, messageExpression: self}]}}
- {isRefused: true, schema: {type: integer, x-kubernetes-validations: [{rule: self > 1, fieldPath: .a}]}}
- {isRefused: true, schema: {type: integer, x-kubernetes-validations: [{rule: self > 1, reason: Bad}]}}
- {isRefused: true, schema: {type: integer, x-kubernetes-validations: [{rule: self > 1, optionalOldSelf: true}]}}
- {isRefused: true, schema: {type: integer, x-kubernetes-validations: [{rule: self > 1, message: "a\nb"}]}}
- {isRefused: true, schema: {type: integer, x-kubernetes-validations: [{rule: "self > 1 ||\nself < 0"}]}}
- {isRefused: true, schema: {type: object, properties: {a: {type: integer}}, x-kubernetes-validations: [{rule: self.b > 1}]}}
- {isRefused: true, schema: {type: object, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: has(self.b)}]}}
- {isRefused: true, schema: {type: array, maxItems: 2, items: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}}}
