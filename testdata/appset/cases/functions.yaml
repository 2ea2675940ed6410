apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: language, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements:
      - {s: Hello wide_World-2, f: 3, l: [b, a, b, 1, null], d: {k: v, z: 0, in: {x: 1.5}}}
  template:
    metadata:
      name: 'language'
      annotations:
        '01': '{{if .absent}}a{{else if eq .s "x" "Hello wide_World-2"}}b{{else}}c{{end}} {{with .d.in}}{{.x}} {{$.f}}{{end}} {{with .absent}}a{{else with .f}}{{.}}{{end}}'
        '02': '{{range $i, $v := .l}}{{if eq $i 1}}{{continue}}{{end}}{{if eq $i 3}}{{break}}{{end}}{{$i}}={{$v}} {{end}}{{range $k, $v := .d}}{{$k}}{{end}} {{range 3}}{{.}}{{end}} {{range .absent}}a{{else}}none{{end}}'
        '03': '{{define "t"}}<{{.}}>{{end}}{{template "t" .f}}{{block "b" .d.k}}[{{.}}]{{end}} {{- /* gone */ -}} !'
        '04': '{{$x := 1}}{{range .l}}{{$x = add $x 1}}{{end}}{{$x}} {{and 1 0 .absent.x}} {{or "" .absent "z"}} {{not .l}} {{len .s}} {{len .l}} {{index .l 1}} {{index .d "in" "x"}} {{index .d "no"}} {{index .l 4}}'
        '05': '{{lt 1 2}} {{ge .f 3.0}} {{ne "a" "b"}} {{le "a" "B"}} {{eq .absent "a"}} {{eq (int .f) 3}} {{gt (add 1 2) 2}} {{eq true true}}'
        '06': '{{print 1 2 "a" 3 .l}} {{println "a" 1}} {{html "<a&\">"}} {{js "<a''\"=>"}} {{urlquery "a b&c/é"}} {{1e21}} {{0.00001}} {{0x10}} {{''a''}}'
        '07': '{{printf "%s|%5s|%-5s|%q|%d|%03d|%x|%v|%.2f|%t|%%|%T|%.3s" "a" "b" "c" "d\n" 1 7 255 .f 1.005 true .f .s}}'
        '08': '{{printf "%d %s %s %v %q %s" .f .f .absent .d (list "a" "b") .l}} {{printf "%s"}} {{printf "a" 1}} {{printf "%[2]s%[1]s" "a" "b"}} {{printf "%*d" 4 2}} {{printf "%v" 1000000.0}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: strings, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements:
      - {s: Hello wide_World-2, f: 3, l: [b, a, b, 1, null], d: {k: v, z: 0, in: {x: 1.5}}}
  template:
    metadata:
      name: 'strings'
      annotations:
        '01': '{{trim " a "}}|{{trimAll "-_" "_-a-b-"}}|{{trimPrefix "a" "aab"}}|{{trimSuffix "b" "abb"}}|{{upper "éß"}}|{{lower .s}}|{{title "a b-c_d é''e"}}|{{untitle "Aa Bb-Cc"}}|{{swapcase .s}}|{{nospace .s}}|{{initials .s}}'
        '02': '{{repeat 2 "ab"}}|{{substr 1 3 .s}}|{{substr -1 2 .s}}|{{substr 6 -1 .s}}|{{substr 6 99 .s}}|{{trunc 3 .s}}|{{trunc -3 .s}}|{{trunc 99 .s}}|{{trunc -99 .s}}|{{trunc 0 .s}}'
        '03': '{{abbrev 8 .s}}|{{abbrev 3 .s}}|{{abbrev 30 .s}}|{{abbrevboth 5 10 "1234 5678 9123"}}|{{abbrevboth 6 9 .s}}|{{abbrevboth 15 9 .s}}|{{abbrevboth 2 9 .s}}'
        '04': '{{wrap 7 "one two three fourteenish five"}}|{{wrapWith 5 "/" "one two fourteenish  x"}}|{{indent 2 "a\nb"}}|{{nindent 1 "a"}}'
        '05': '{{contains "wide" .s}} {{hasPrefix "H" .s}} {{hasSuffix "H" .s}} {{quote .s 1 .absent "\t\"é"}} {{squote .f "a"}} {{cat "a" 1 .absent .l}} {{replace "l" "L" .s}} {{replace "" "-" "ab"}} {{plural "a" "b" 1}}{{plural "a" "b" 0}}'
        '06': '{{range list "FirstName" "HTTPServer" "NoHTTPS" "GO_PATH" "go path" "http2xx" "HTTP20xOK" "Duration2m3s" "Bld4Floor3rd" "a.B/c" "_a__b_" "v1" "2Fast" "aB" "x-2y"}}{{snakecase .}},{{kebabcase .}},{{camelcase .}} {{end}}'
        '07': '{{split "-" "a-b"}} {{(split "-" "a-b")._1}} {{splitn "-" 2 "a-b-c"}} {{splitList "," ""}}{{len (splitList "," "")}} {{splitList "" "aé"}} {{join "+" .l}} {{join "+" "a"}} {{sortAlpha .l}} {{toStrings .l}} {{toString .f}}'
        '08': '{{range list "a/b/c.tar.gz" "/a/" "" "a/../../b" "/" "a.b/c"}}{{base .}},{{dir .}},{{clean .}},{{ext .}},{{isAbs .}} {{end}}'
        '09': '{{normalize "-Feature/É_x.Y."}} {{slugify .s}} {{slugify 12 "Feature/one.two_three"}} {{slugify 9 false "Feature/one"}} {{slugify 8 false "Feature/one"}} {{slugify 4 true "Feature/one"}} {{slugify "a&b  @c"}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: collections, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements:
      - {s: Hello wide_World-2, f: 3, l: [b, a, b, 1, null], d: {k: v, z: 0, in: {x: 1.5}}}
  template:
    metadata:
      name: 'collections'
      annotations:
        '01': '{{first .l}} {{last (list 1 2)}} {{rest .l}} {{initial .l}} {{append .l 2}} {{prepend .l 2}} {{concat .l (list 1)}} {{reverse .l}} {{uniq .l}} {{without .l "b" 1}} {{compact (list 0 "" "a")}} {{first (list)}}'
        '02': '{{has "a" .l}} {{has 1 .l}} {{has 1.0 .l}} {{has 1 .absent}} {{slice .l 1 3}} {{slice .l 3}} {{chunk 2 .l}} {{mustFirst .l}} {{tuple 1}} {{mustAppend (list) 1}}'
        '03': '{{dict "a" 1 "b"}} {{get .d "k"}}[{{get .d "no"}}] {{hasKey .d "z"}} {{pluck "k" .d (dict "k" 2) (dict)}} {{keys .d | sortAlpha}} {{values (dict "a" 1)}} {{pick .d "k" "no"}} {{omit .d "in"}} {{dig "in" "x" 0 .d}} {{dig "in" "y" "none" .d}}'
        '04': '{{$a := dict}}{{$b := $a}}{{$_ := set $a "k" 1}}{{range $.l | compact}}{{$_ := set $b (toString .) true}}{{end}}{{$_ = unset $a "a"}}{{$a}} {{$c := deepCopy $a}}{{$_ = set $c "n" 1}}{{len $a}}'
        '05': '{{merge (dict "a" 1 "e" "" "f" false "m" (dict "x" 1)) (dict "a" 2 "b" 2 "e" "e" "f" true "m" (dict "x" 2 "y" 2))}} {{$m := dict "a" 1 "l" (list 1) "m" (dict "x" 1)}}{{$_ := mergeOverwrite $m (dict "a" 0 "l" (list) "m" (dict "y" 2))}}{{$m}}'
        '06': '{{default "d" ""}} {{default "d" .d.z}} {{.absent | default 1}} {{default "d" .f}} {{empty .d}} {{coalesce 0 "" "a"}} {{all 1 ""}} {{any 1 ""}} {{ternary "y" "n" false}} {{deepEqual .l .l}}'
        '07': '{{range list .s .f .l .d 1 (add 1) true .absent}}{{kindOf .}},{{typeOf .}} {{end}}{{kindIs "map" .d}} {{typeIs "string" .f}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: math, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements:
      - {s: Hello wide_World-2, f: 3, l: [b, a, b, 1, null], d: {k: v, z: 0, in: {x: 1.5}}}
  template:
    metadata:
      name: 'math'
      annotations:
        '01': '{{add 1 "2" .f}} {{add1 .f}} {{sub 1 3}} {{mul 2 3 4}} {{div -7 2}} {{mod -7 2}} {{max 1 "5" 2}} {{min 1 -5}} {{biggest 1 2}} {{int "010"}} {{int "0x1f"}} {{int "a"}} {{int 2.9}} {{int "3.0"}} {{int64 true}} {{atoi "010"}} {{float64 "1.5"}} {{toDecimal "0755"}} {{int .absent}}'
        '02': '{{addf 0.1 0.2}} {{add1f 1.5}} {{subf 1 0.9}} {{mulf 1.1 1.1 3}} {{divf 2 3}} {{divf 10 4}} {{divf -1 3}} {{maxf 1 2.5}} {{minf 1 2.5}} {{floor -1.5}} {{ceil 1.2}} {{round 1.255 2}} {{round -1.5 0}} {{round 1.3 0 0.3}} {{mulf 1000 1000}}'
        '03': '{{until 3}} {{until -2}} {{until 0}} {{untilStep 1 8 3}} {{untilStep 5 0 -2}} {{untilStep 1 5 -1}} {{seq 3}}|{{seq -1}}|{{seq 2 4}}|{{seq 0 2 5}}|{{seq 5 -2 0}}|{{seq 5 2 0}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: patterns, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements:
      - {s: Hello wide_World-2, f: 3, l: [b, a, b, 1, null], d: {k: v, z: 0, in: {x: 1.5}}}
  template:
    metadata:
      name: 'patterns'
      annotations:
        '01': '{{regexMatch "^H.*\\d$" .s}} {{regexMatch "(" .s}} {{regexMatch "^\\w+$" "é"}} {{regexFind "[a-z]+" .s}} {{regexFindAll "o." .s -1}} {{regexFindAll "l" .s 2}} {{regexQuoteMeta "a.b-c[1]"}}'
        '02': '{{regexReplaceAll "(\\w+) (?P<w>\\w+)" .s "${w}-$1"}} {{regexReplaceAll "a(x*)b" "-ab-axb-" "$1W"}} {{regexReplaceAllLiteral "l+" .s "$1"}} {{regexReplaceAll "x*" "axb" "-"}} {{regexReplaceAll "{a}" "{a}" "$$"}}'
        '03': '{{regexSplit "[ _-]" .s -1 | toJson}} {{regexSplit "l" .s 2 | toJson}} {{regexSplit "" "abc" -1 | toJson}} {{regexSplit "a" "aba" -1 | toJson}}'
        '04': '{{urlParse "HTTPS://me:pw@example.com:8443/a%20b?x=1#top" | toJson}} {{urlParse "mailto:a@example.com" | toJson}} {{urlParse "https://example.com/a%20b?x=1#top" | urlJoin}} {{urlJoin (dict "host" "h" "path" "p")}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: encoding, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements:
      - {s: Hello wide_World-2, f: 3, l: [b, a, b, 1, null], d: {k: v, z: 0, in: {x: 1.5}}}
  template:
    metadata:
      name: 'encoding'
      annotations:
        '01': '{{b64enc .s}} {{b64dec "aGk="}} {{b64dec "a!=="}} {{b32enc "hi"}} {{b32dec "NBUQ===="}} {{sha1sum .s}} {{sha256sum .s}} {{sha512sum .s | trunc 16}} {{adler32sum .s}}'
        '02': '{{toJson .d}} {{toJson "<é&>"}} {{toRawJson "<é&>"}} {{toPrettyJson (dict "l" .l "e" (list))}} {{toJson .absent}} {{fromJson "{\"a\": [1, 1e6]}"}} {{fromJson "{"}} {{mustToJson 1.5}}'
        '03': '{{toYaml .}}|{{toYaml "yes"}}|{{toYaml 1}}|{{toYaml (list)}}|{{toYaml .absent}}|{{toYaml (dict "a10" "1" "a2" "x\ny\n" "big" 1000000.0 "long" (repeat 20 "word "))}}'
        '04': '{{fromYaml "a: [yes, 010]\nb: {c: ~}"}} {{fromYaml ""}} {{fromYamlArray "- 1\n- a"}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: versions, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements:
      - {s: Hello wide_World-2, f: 3, l: [b, a, b, 1, null], d: {k: v, z: 0, in: {x: 1.5}}}
  template:
    metadata:
      name: 'versions'
      annotations:
        '01': '{{$v := semver "v1.2.3-rc.1+b7"}}{{$v}} {{$v.Major}} {{$v.Minor}} {{$v.Patch}} {{$v.Prerelease}} {{$v.Metadata}} {{$v.Original}} {{$v.IncPatch}} {{$v.IncMinor}} {{(semver "1.2").IncMajor}} {{semver "1.2.3" | $v.Compare}} {{$v.LessThan (semver "1")}} {{toJson $v}}'
        '02': '{{range $r := list "1.2.3" "1.2" "*" "=1.x" "!=1.2" "!=1.2.3" ">1.2" ">1" ">= 1.2.3" "<1.2" "<=1.2" "<=1" "~1.2.3" "~1" "~>0.2" "^1.2" "^0.2.3" "^0.0.3" "^0" ">=1.0, <2 || 3.x" "1.2 - 1.4.5" ">=1.2.3-0" "~0.0.0"}}{{$r}}:{{range list "0.0.3" "0.2.5" "1.2.0" "v1.2.3" "1.3.0-rc.1" "1.4" "2.0.0" "3.1.0"}}{{semverCompare $r . | ternary "y" "n"}}{{end}} {{end}}'
    spec: {project: default}
