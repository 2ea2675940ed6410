//! Follows docs/remote.md as a reader would.

use crate::http::Reply;
use crate::site::{Site, User, config_map};
use crate::support::{KRMFN, repository, run};

#[test]
fn every_command_in_the_manual_works() {
    let site = Site::new();
    let files = [("ingress/kustomization.yaml", "resources: [a.yaml]"), ("ingress/a.yaml", &config_map("base", "a"))];
    site.commit("platform/bases.git", &files);
    site.git("platform/bases.git", &["tag", "v1.4.0"]);
    site.http.answer(|request| match &*request.target {
        "/operator/v2/install.yaml" => Reply::new(200, "", config_map("file", "a")),
        _ => Reply::Git,
    });
    let mut manual = std::fs::read_to_string(repository().join("docs/remote.md")).unwrap();
    for host in ["https://git.example.com", "https://downloads.example.com"] {
        manual = manual.replace(host, &site.http.url);
    }
    let user = User::listing(&[]);
    std::os::unix::fs::symlink(KRMFN, user.tree.path("bin/krmfn")).unwrap();
    let mut printed = String::new();
    for (info, content) in manual.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        if info == "yaml" {
            user.tree.write("kustomization.yaml", content);
        } else {
            printed += &run(user.command("sh").args(["-ec", content])).success();
        }
    }
    assert_eq!(["name: base\n", "name: file\n"].map(|name| printed.matches(name).count()), [2, 2], "{printed}");
    assert!(printed.ends_with(&format!("{}\n", user.cache().display())), "{printed}");
    user.build_offline().fails_with("not in the cache");
}
