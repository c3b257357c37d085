//! Which requests the site accepts, and which files it can read.

use std::os::unix::fs::symlink;

use super::*;

const PATHS: [&str; 9] = [
    "/",
    "/runs/1?spec=suite&case=c0",
    "/history",
    "/labels",
    "/sample?run=1",
    "/specs",
    "/spec?id=suite",
    "/try",
    "/nowhere",
];

#[test]
fn every_address_needs_the_token_and_this_host_and_origin() {
    let project = with_a_run();
    let site = project.serve();
    let (host, port) = (site.host.as_str(), site.host.strip_prefix("127.0.0.1:").unwrap());
    let [origin, secure, renamed] = [format!("http://{host}"), format!("https://{host}"), format!("shop.test:{port}")];
    let longer = format!("http://{host}.shop.test");
    let strangers: [&[(&str, &str)]; 9] = [
        &[],
        &[("Host", renamed.as_str())],
        &[("Host", "127.0.0.1")],
        &[("Host", host), ("Host", &renamed)],
        &[("Host", host), ("Origin", "http://shop.test")],
        &[("Host", host), ("Origin", "null")],
        &[("Host", host), ("Origin", "http://127.0.0.1:1")],
        &[("Host", host), ("Origin", &secure)],
        &[("Host", host), ("Origin", &longer)],
    ];
    let form = format!("{RESULT}&opinion=pass");
    for (method, path) in PATHS.into_iter().flat_map(|path| [("GET", path), ("POST", path)]) {
        let whole = format!("{method} {}", site.with_token(path));
        for start in [format!("{method} {path}"), whole[..whole.len() - 1].into(), whole.replace(&site.token, "")] {
            site.send(&start, &[("Host", host)], &form).has_status(403).lacks(&site.token);
        }
        for headers in strangers {
            site.send(&whole, headers, &form).has_status(403).lacks(&site.token);
        }
    }
    assert_eq!(project.run("label 1 --json").json()["labels"], json!([]));
    site.send(&format!("POST {}", site.with_token("/labels")), &[("Host", host), ("Origin", &origin)], &form)
        .has_status(303);
    assert_ne!(site.token, project.serve().token);
}

#[test]
fn every_answer_keeps_the_browser_to_this_site() {
    let project = with_a_run();
    let site = project.serve();
    for path in PATHS {
        let page = site.get(path).has_status(if path == "/nowhere" { 404 } else { 200 });
        for header in ["default-src 'none'", "frame-ancestors 'none'", "same-origin", "nosniff", "no-store"] {
            assert!(page.head.contains(header) && !page.head.contains("unsafe"), "{path}: {}", page.head);
        }
    }
}

#[test]
fn nothing_outside_the_project_is_read() {
    let project = with_a_run();
    let secret = "id: secret\ngoal: The hidden plan\nacceptance: [Is hidden well]\n";
    project.write("../secret.yaml", secret).run("add ../secret.yaml").exits(0);
    project.write("linked.yaml", "id: linked\ngoal: Plain\n").run("add linked.yaml").exits(0);
    std::fs::remove_file(project.path("linked.yaml")).unwrap();
    symlink(project.path("../secret.yaml"), project.path("linked.yaml")).unwrap();
    let site = project.serve();
    let absolute = project.path("../secret.yaml").display().to_string();
    for id in ["secret", "linked", "linked.yaml", "../secret.yaml", "..%2Fsecret.yaml", &absolute] {
        assert_ne!(site.get(&format!("/spec?id={id}&goal=x")).lacks("hidden plan").status, 200, "{id}");
    }
    for path in ["/specs", "/specs?q=secret", "/../secret.yaml", "/suite.yaml", "/try?criterion=file://../secret.yaml"]
    {
        site.get(path).lacks("hidden plan").lacks("hidden well");
    }
}

#[test]
fn a_bad_request_gets_its_reason_and_changes_nothing() {
    let project = with_a_run();
    let site = project.serve();
    for (path, status, reason) in [
        ("/runs/7", 404, "#7"),
        ("/runs/one", 400, "cannot be read"),
        ("/runs/1,1,1,1,1,1,1,1,1,1,1,1,1", 400, "At most 12 runs"),
        ("/runs/1?spec=suite&case=c9", 404, "no such case"),
        ("/runs/1?view=cases&page=-1", 400, "cannot be read"),
        ("/runs/1?view=cases&page=18446744073709551615", 200, "1–2 of 2"),
        ("/specs?page=18446744073709551615", 200, "Specs"),
        ("/history?label=weekly", 404, "cannot be shown"),
        ("/sample", 400, "cannot be read"),
        ("/try?run=1&spec=suite&case=c9&repeat=1&id=alpha", 400, "does not have"),
    ] {
        site.get(path).has_status(status).shows(reason);
    }
    for form in ["", &format!("{RESULT}&opinion=maybe"), &format!("{RESULT}&opinion=pass&note={}", "x".repeat(5000))] {
        site.post("/labels", form).has_status(400);
    }
    site.post("/try", &"x".repeat((16 << 20) + 1)).has_status(413).shows("at most 16 MiB");
    assert_eq!(project.run("label 1 --json").json()["labels"], json!([]));
}

#[test]
fn a_port_that_is_taken_is_refused_with_a_way_out() {
    let project = project();
    let site = project.serve();
    let port = site.host.rsplit(':').next().unwrap();
    project.run(&format!("serve --port {port}")).exits(2).complains("cannot listen on port").complains("--port");
}
