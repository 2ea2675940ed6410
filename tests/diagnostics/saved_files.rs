//! Files as people's editors save them build like clean ones.

use crate::support::Tree;

const FILES: [(&str, &str); 6] = [
    (
        "kustomization.yaml",
        "resources:\n- größe.yaml\nconfigMapGenerator:\n- name: c\n  envs:\n  - a.env\npatches:\n- path: merge.yaml\n- path: json.json\n  target:\n    kind: Pod\nreplacements:\n- path: copy.yaml\n",
    ),
    (
        "größe.yaml",
        "kind: Pod\nmetadata:\n  name: größe\nscript: |\n  a\n  b\nlast: 1\n---\nkind: Second\nmetadata:\n  name: b\n",
    ),
    ("a.env", "A=1\nB=é\n"),
    ("merge.yaml", "kind: Pod\nmetadata:\n  name: größe\nmerged: true\n"),
    ("json.json", "[\n  {\"op\": \"add\", \"path\": \"/added\", \"value\": 1}\n]\n"),
    ("copy.yaml", "sourceValue: '2'\ntargets:\n- select: {kind: Pod}\n  fieldPaths: [last]\n"),
];

#[test]
fn line_ends_and_encodings_do_not_matter() {
    let clean = Tree::new(&FILES).kustomize(&["build"]).success();
    fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(order).collect()
    }
    type Save = fn(&str) -> Vec<u8>;
    let ways: [(&str, Save); 5] = [
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("BOM", |text| format!("\u{FEFF}{text}").into()),
        ("no final newline", |text| text.trim_end().into()),
        ("UTF-16 LE with CRLF", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
    ];
    for (way, save) in ways {
        let tree = Tree::new(&[]);
        FILES.iter().for_each(|(path, text)| drop(tree.write(path, save(text))));
        // kustomize reads only the first document of a UTF-16 file, and so does krmfn, with a warning.
        if way.starts_with("UTF-16") {
            assert!(tree.krmfn(&["build"]).stderr.contains("[unread-text]"));
            tree.write(FILES[1].0, FILES[1].1);
        }
        assert_eq!(tree.krmfn(&["build"]).success(), clean, "{way}");
    }
}

#[test]
fn an_env_file_in_broken_utf16_is_blamed_at_its_entry() {
    let tree = Tree::new(&[("kustomization.yaml", "configMapGenerator:\n- name: c\n  envs: [a.env]")]);
    tree.write("a.env", b"\xFF\xFEA\0=\0\x00\xD8");
    let error = tree.krmfn(&["build"]).failure();
    assert!(error.contains("`a.env` is not valid UTF-16") && error.contains("kustomization.yaml:3"), "{error}");
}
