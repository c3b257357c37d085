//! Tables and text as people really save them.

use rust_xlsxwriter::Workbook;
use serde_json::{Value, json};
use specprobe_tests::{Finished, Project};

use crate::project;

const SPEC: &str = "goal: 问候\nacceptance:\n  - Contains \"{{name}}\"\ncases: 客人 名单.csv\n";
const CASES: &str = "id,name\n01,Ann\nno,小波\n";
const OUTPUTS: &str = "case,output\n01,\"Hi, Ann;\nwelcome\"\nno,你好\n";

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

fn guests() -> Project {
    let project = project();
    project.write("s.yaml", SPEC).write("客人 名单.csv", CASES).write("out.csv", OUTPUTS);
    project
}

fn run(project: &Project, outputs: &str) -> Finished {
    project.run(&format!("run s.yaml --outputs {outputs} --label a --json"))
}

#[track_caller]
fn assert_clean_result(run: Finished) {
    let results = run.exits(0).json()["results"].clone();
    let found: Vec<Value> =
        results.as_array().unwrap().iter().map(|result| json!([result["case"], result["verdict"]])).collect();
    assert_eq!(found, [json!(["01", "pass"]), json!(["no", "fail"])]);
}

#[test]
fn byte_order_marks_and_line_ends_change_nothing() {
    let forms: [fn(&str) -> Vec<u8>; 3] =
        [|text| format!("\u{feff}{text}").into(), |text| text.replace('\n', "\r\n").into(), utf16];
    for form in forms {
        let project = project();
        project.write("s.yaml", form(SPEC)).write("客人 名单.csv", form(CASES)).write("out.csv", form(OUTPUTS));
        project.write("specprobe.toml", form("max_unscored = 0.0\n"));
        assert_clean_result(run(&project, "out.csv"));
    }
}

#[test]
fn spreadsheet_habits_change_nothing() {
    for outputs in [
        " Case ; OUTPUT \n01;\"Hi, Ann;\nwelcome\"\nno;你好",
        "case\toutput\n01\tHi, Ann; welcome\nno\t你好\n",
        "Night 3, all outputs\n\ncase,output\n\n01,Ann\n,\nno,你好\n\n",
        "Outputs,,\n用例,输出,\n01,Ann,\nno,你好,\n",
        "sep=;\ncase;output\n01;Ann\nno;你好\n",
    ] {
        assert_clean_result(run(guests().write("out.csv", outputs), "out.csv"));
    }
}

#[test]
fn a_column_of_cases_fills_its_variable_however_it_is_headed() {
    for cases in [
        "ID, Name \n01,Ann\nno,小波\n",
        "Guests\n\nId;ＮＡＭＥ\n01;Ann\nno;小波\n",
        "```csv\nid,name\n01,Ann\nno,小波\n```\n",
    ] {
        assert_clean_result(run(guests().write("客人 名单.csv", cases), "out.csv"));
    }
    let project = guests();
    project.write("客人 名单.csv", "Name,City,Prompt\nAnn,Porto,Greet {{Name}} in {{city}}\n").write("ann.txt", "Ann");
    project.run("run s.yaml --model exec:cat --dry-run").exits(0).prints("Greet Ann in Porto");
    project.run("check s.yaml ann.txt").exits(0);
}

#[test]
fn json_and_workbooks_give_the_same_result() {
    let rows = json!([{"Case": "01", "Output": "Ann"}, {"case": "no", "output": {"text": "你好"}}]);
    assert_clean_result(run(guests().write("out.json", format!("{rows:#}")), "out.json"));

    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Night 3").unwrap();
    sheet.write_row_matrix(2, 1, [["Case", "Output"], ["01", "Ann"], ["no", "你好"]]).unwrap();
    assert_clean_result(run(guests().write("out.xlsx", workbook.save_to_buffer().unwrap()), "out.xlsx"));
}

#[test]
fn what_is_ambiguous_is_named() {
    let gbk = b"case,output\n01,Ann\nno,\xc4\xe3\xba\xc3\n";
    run(guests().write("out.csv", gbk), "out.csv").exits(2).complains("--encoding gbk");
    let project = guests();
    project.write("s.yaml", format!("\u{feff}{SPEC}")).write("客人 名单.csv", format!("\u{feff}{CASES}"));
    assert_clean_result(run(project.write("out.csv", gbk), "out.csv --encoding gbk"));

    for (outputs, complaint) in [
        ("case,output\n01,Hi, Ann\nno,x\n", "out.csv:2: this row has 3 cells"),
        ("case,output\n\n01,\"Hi Ann\nno,x\n", "out.csv:3: a quote opens"),
        ("case,output,Output\n01,a,b\n", "two columns"),
        ("case,text\n01,Ann\n", "no `output`"),
    ] {
        run(guests().write("out.csv", outputs), "out.csv").exits(2).complains(complaint);
    }
}
