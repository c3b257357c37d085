//! `--help`, completions and man pages.

use crate::project;

fn commands() -> Vec<String> {
    let help = project().run("--help").exits(0).stdout;
    let listed = help.split_once("\nOptions:").unwrap().0.lines().filter_map(|line| line.strip_prefix("  "));
    let commands: Vec<_> = listed.map(|line| line.split(' ').next().unwrap().to_owned()).collect();
    assert!(commands.len() > 30, "{help}");
    commands
}

#[test]
fn help_fits_a_terminal_and_its_examples_use_real_flags() {
    let project = project();
    for command in commands().iter().map(String::as_str).chain([""]) {
        let help = project.run(&format!("{command} --help")).exits(0).stdout;
        assert!(help.lines().all(|line| line.chars().count() <= 100) && !help.contains("=]"), "{help}");
        let examples = help.split_once("\nExample").unwrap_or_else(|| panic!("no example in:\n{help}")).1;
        for example in examples.replace("\\\n", "").lines().skip(1).take_while(|line| !line.is_empty()) {
            assert!(example.starts_with("  "), "an example wraps in:\n{help}");
            if example.starts_with("  specprobe ") {
                // The arguments before --help are parsed, but nothing is run.
                let arguments = example.split(['#', '>', '|']).next().unwrap();
                project.shell(&[], &format!("{arguments} --help")).exits(0);
            }
        }
    }
}

#[test]
fn completions_and_man_pages_cover_every_command() {
    let (project, commands) = (project(), commands());
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = project.run(&format!("completions {shell}")).exits(0).prints("require-equivalent").stdout;
        assert!(commands.iter().all(|command| script.contains(command)), "{shell}");
    }
    let complete = "source <(specprobe completions bash); COMP_WORDS=(specprobe cali); COMP_CWORD=1
        _specprobe specprobe cali specprobe; echo ${COMPREPLY[@]}";
    assert_eq!(project.shell(&[], complete).exits(0).stdout, "calibrate\n");

    project.run("man").exits(0).prints(".TH specprobe 1");
    project.run("man pages/man1").exits(0);
    for command in commands {
        assert!(project.read(&format!("pages/man1/specprobe-{command}.1")).contains("Example"), "{command}");
    }
}
