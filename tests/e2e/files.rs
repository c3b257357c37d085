//! Tables and text as people really save them.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};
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
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        utf16,
    ];
    let rows = "{\"case\": \"01\", \"output\": \"Ann\"}\n{\"case\": \"no\", \"output\": \"\"}\n";
    for form in forms {
        let project = project();
        project.write("s.yaml", form(SPEC)).write("客人 名单.csv", form(CASES)).write("out.csv", form(OUTPUTS));
        project.write("specprobe.toml", form("max_unscored = 0.0\n"));
        assert_clean_result(run(&project, "out.csv"));
        assert_clean_result(run(project.write("out.jsonl", form(rows)), "out.jsonl"));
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
        "case,output\n1,Ann\nＮＯ,你好\n",
        "用例，输出\n01，\"你好，Ann\"\nno，你好\n",
        "case,output\n01,Ann\n\u{feff}case,output\nno,你好\n",
        "case,output,seconds\n,,(s)\n01,Ann,2\nno,你好,3\n合计,,5\n",
    ] {
        assert_clean_result(run(guests().write("out.csv", outputs), "out.csv"));
    }
    assert_clean_result(run(guests().write("out.txt", utf16("case\toutput\r\n01\tAnn\r\nno\t你好\r\n")), "out.txt"));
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

fn cases(name: &str, table: impl AsRef<[u8]>) -> Finished {
    let spec = format!("goal: Greet {{{{name}}}}\nacceptance: [Is warm]\ncases: {name}");
    project().write("s.yaml", spec).write(name, table).run("show s.yaml --json")
}

#[track_caller]
fn each_case(shown: Finished, pointer: &str) -> Value {
    shown.exits(0).json()["cases"].as_array().unwrap().iter().map(|case| case.pointer(pointer).cloned()).collect()
}

#[test]
fn every_row_of_data_is_a_case_and_nothing_else_is() {
    for table in [
        "Guests\nname\nAnn\nTotal",
        "Guests, 2026\nname,city\nAnn,Porto\nTotal,Ghent",
        "name,kind\nAnn,case\nTotal,prompt",
        "name,n\nAnn,1\nTotal,2\nTotal:,3",
        "name,city,n\nAnn,Porto,1\nTotal,Ghent,2\n合计,,\"1,300\"",
        "name,n\nAnn,1\nTotal,7",
        "编号，name\n1，Ann\n2，Total",
    ] {
        assert_eq!(each_case(cases("c.csv", table), "/vars/name"), json!(["Ann", "Total"]), "{table}");
    }
    assert_eq!(each_case(cases("c.csv", "word,kind\na,case\nb,id"), "/vars/word"), json!(["a", "b"]));
    let both = cases("c.csv", "id,case\n1,Refund").exits(0).json();
    assert_eq!(both["cases"], json!([{"id": "1", "vars": {"case": "Refund"}}]));
}

#[test]
fn a_table_whose_header_has_no_separator_has_one_column() {
    for header in ["name", "question"] {
        for rows in [
            ["What is a cat?", "If it rains; what then?", "I am late; what now?"],
            ["Paris, France", "Rome, Italy", "Oslo, Norway"],
            ["one", "a,b", "three"],
            ["你好，世界", "a\tb", "c;d"],
        ] {
            let read = each_case(cases("c.csv", format!("{header}\n{}", rows.join("\n"))), &format!("/vars/{header}"));
            assert_eq!(read, json!(rows));
        }
    }
    for title in ["Words", "Words;", "Words\nof May\n"] {
        assert_eq!(each_case(cases("c.csv", format!("{title}\nword;kind\na;b")), "/vars/word"), json!(["a"]));
    }
}

#[test]
fn a_repeated_column_is_a_list_and_a_repeated_row_is_another_case() {
    let labels = cases("c.csv", "Labels,name,Labels\nweb,Ann,money\n,Bo,web\n,Cy,");
    assert_eq!(each_case(labels, "/vars/Labels"), json!([["web", "money"], ["web"], []]));
    assert_eq!(each_case(cases("c.csv", "Issue key,Labels\nA-1,web"), "/vars/Issue labels"), json!(["web"]));
    cases("c.csv", "id,name,ID\n1,Ann,2").exits(2).complains("two columns");
    let ids = each_case(cases("c.csv", "name\nAnn\nBo\nAnn"), "/id");
    assert_eq!(ids[2], format!("{}-2", ids[0].as_str().unwrap()));
}

#[test]
fn json_is_read_as_it_was_typed() {
    let row = r#"{"id": 1.10, "a": 19.90, "b": {"n": [1e3, "\u4f60 NaN"]}, "vars": {"c": 12345678901234567890123}, "d": NaN}"#;
    for table in [row.to_owned(), format!("[{row}]")] {
        let spec = "goal: Quote\nprompt: '{{a}} {{b}} {{b.n[0]}} {{c}} <{{d}}>'\nacceptance: [Contains \"0.50\"]\ncases: c.json";
        let project = project();
        project.write("s.yaml", spec).write("c.json", table);
        let sent = r#"19.90 {"n":[1e3,"你 NaN"]} 1e3 12345678901234567890123 <>"#;
        project.run("run s.yaml --model exec:cat --dry-run").exits(0).prints(sent);
        project.write("out.jsonl", r#"{"case": 1.10, "output": {"price": 0.50}, "score": -Infinity}"#);
        assert_eq!(run(&project, "out.jsonl").exits(0).json()["totals"]["pass"], 1);
    }
}

#[test]
fn a_case_s_prompt_fills_a_template_that_names_it() {
    for cases in ["c.csv", "[{id: a, prompt: Good morning}]", "[Good morning]"] {
        let spec =
            format!("goal: Translate\nprompt: 'Into French: {{{{prompt}}}}'\nacceptance: [Is warm]\ncases: {cases}");
        let project = project();
        project.write("s.yaml", spec).write("c.csv", "id,Prompt\na,Good morning");
        project.run("run s.yaml --model exec:cat --dry-run").exits(0).prints("Into French: Good morning");
    }
}

#[test]
fn a_table_gives_criteria_as_a_spec_does() {
    let listed = cases("c.csv", "id,acceptance,验收标准\na,\"1. Short\n2、简洁\",- Kind").exits(0).json();
    let texts: Vec<_> = listed["cases"][0]["acceptance"].as_array().unwrap().iter().map(|it| &it["text"]).collect();
    assert_eq!(texts, ["Short", "简洁", "Kind"]);
    let row = json!({"id": "a", "acceptance": [{"text": "Short", "must": true}]}).to_string();
    assert_eq!(each_case(cases("c.jsonl", &row), "/acceptance/0/must"), json!([true]));
    cases("c.jsonl", row.replace("must", "mustt")).exits(2).complains("c.jsonl:1").complains("mustt");
}

/// Saves a workbook as openpyxl does, so that formulas without a result have no type.
fn as_a_script_saves(workbook: &mut Workbook) -> Vec<u8> {
    let mut saved = zip::ZipArchive::new(Cursor::new(workbook.save_to_buffer().unwrap())).unwrap();
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..saved.len() {
        let part = saved.by_index(index).unwrap();
        copy.start_file(part.name().unwrap(), zip::write::SimpleFileOptions::default()).unwrap();
        copy.write_all(std::io::read_to_string(part).unwrap().replace(" t=\"str\"", "").as_bytes()).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_reads_as_it_is_shown() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    let format = |code: &str| Format::new().set_num_format(code);
    sheet.write_row(0, 0, ["id", "city", "rate", "sum", "start", "later"]).unwrap();
    sheet.write_with_format(1, 0, 1, &format("00")).unwrap().write(2, 0, 2).unwrap();
    sheet.merge_range(1, 1, 2, 1, "Porto", &Format::new()).unwrap();
    sheet.write_with_format(1, 2, 0.575, &format("0.0%")).unwrap().write(1, 3, 0.1 + 0.2).unwrap();
    sheet.write_with_format(1, 4, ExcelDateTime::from_hms(8, 30, 0).unwrap(), &format("hh:mm")).unwrap();
    sheet.set_formula_result_default("").write(1, 5, Formula::new("D2*2")).unwrap();
    sheet.write(2, 5, Formula::new("A3*2").set_result("4")).unwrap();
    workbook.add_worksheet().set_hidden(true).write(0, 0, "id").unwrap();
    let shown = cases("c.xlsx", as_a_script_saves(&mut workbook)).exits(0).json();
    let vars = json!({"city": "Porto", "rate": "57.5%", "sum": "0.3", "start": "08:30:00", "later": "=D2*2"});
    assert_eq!(shown["cases"][0], json!({"id": "01", "vars": vars}));
    assert_eq!([&shown["cases"][1]["vars"]["city"], &shown["cases"][1]["vars"]["later"]], ["Porto", "4"]);
}

#[test]
fn json_and_workbooks_give_the_same_result() {
    let rows = json!([{"Case": "01", "Output": "Ann"}, {"case": "no", "output": {"text": "你好"}}]);
    assert_clean_result(run(guests().write("out.json", format!("{rows:#}")), "out.json"));
    for laid_out in [format!("{:#}\n{:#}", rows[0], rows[1]), format!("```json\n{}\n{}\n```", rows[0], rows[1])] {
        assert_clean_result(run(guests().write("out.jsonl", laid_out), "out.jsonl"));
    }

    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Night 3").unwrap();
    sheet.write_row_matrix(2, 1, [["Case", "Output"], ["01", "Ann"], ["no", "你好"]]).unwrap();
    assert_clean_result(run(guests().write("out.xlsx", workbook.save_to_buffer().unwrap()), "out.xlsx"));
}

#[test]
fn an_output_in_utf16_without_a_mark_passes_no_check() {
    let project = project();
    project.write("ban.yaml", "goal: Greet a guest\nacceptance: ['Does not contain \"sorry\"']");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        project.write("out/reply.md", "So sorry".encode_utf16().flat_map(order).collect::<Vec<_>>());
        for output in ["out/reply.md", "out"] {
            project.run(&format!("check ban.yaml {output}")).exits(2).complains("UTF-16");
        }
    }
}

#[test]
fn what_is_ambiguous_is_named() {
    let gbk = b"case,output\n01,Ann\nno,\xc4\xe3\xba\xc3\n";
    run(guests().write("out.csv", gbk), "out.csv").exits(2).complains("--encoding gbk");
    project().write("s.yaml", b"goal: \xc4\xe3\xba\xc3").run("show s.yaml").exits(2).complains("save it as UTF-8;");

    for (outputs, complaint) in [
        ("case,output\n01,Hi, Ann\nno,x\n", "out.csv:2: this row has 3 cells"),
        ("case,output\n\n01,\"Hi Ann\nno,x\n", "out.csv:3: a cell in this row starts with a quote"),
        ("case,output\n01,\"Hi\" Ann\nno,x\n", "out.csv:2: a cell in this row starts with a quote"),
        ("case,output\n01,\"Hi Ann\nno,\"x\"\n", "out.csv:2: a cell in this row starts with a quote"),
        ("case,output\n01,Ann\nno,x\nSaved on Friday", "out.csv:4: this row has 1 cell"),
        ("case,output,Output\n01,a,b\n", "two columns"),
        ("case,text\n01,Ann\n", "no `output`"),
    ] {
        run(guests().write("out.csv", outputs), "out.csv").exits(2).complains(complaint);
    }
    let old_office = b"\xd0\xcf\x11\xe0";
    cases("c.xls", old_office).exits(2).complains("save it as JSON Lines, .csv");
    cases("c.parquet", b"PAR1\xff").exits(2).complains("is a Parquet file");
    cases("c.jsonl.gz", b"\x1f\x8b").exits(2).complains("is compressed");
    cases("c.xlsx", old_office).exits(2).complains("no password");
    cases("c.json", r#"{"cases": [{"id": "a"}]}"#).exits(2).complains("a list of cases");
    guests().write("a.docx", old_office).run("check s.yaml a.docx --case 01").exits(2).complains("save it as Markdown");
    guests().write("specprobe.toml", "embedder = “none”").run("list").exits(2).complains("in place of `“`");
}

#[test]
fn files_of_one_name_are_one_output_and_numbered_ones_are_repeats() {
    let verdicts = |cases: &str, files: &[(&str, &str)]| {
        let project = project();
        project.write("s.yaml", format!("goal: Greet\nacceptance: [Contains \"Ann\"]\ncases: {cases}"));
        for (name, text) in files {
            project.write(&format!("out/{name}"), text);
        }
        let results = run(&project, "out").exits(0).json()["results"].take();
        results.as_array().unwrap().iter().map(|result| result["verdict"].clone()).collect::<Value>()
    };
    assert_eq!(verdicts("", &[("s.md", "Ann"), ("s.2.md", "Bo")]), json!(["pass", "fail"]));
    assert_eq!(verdicts("", &[("s.md", "Ann"), ("s.csv", "Bo")]), json!(["pass"]));
    let files = [("a.md", "Ann"), ("a.pdf", ""), ("b.md", "Bo"), ("b.10.md", "Bo"), ("b.2.md", "Ann")];
    assert_eq!(verdicts("[id: a, id: b]", &files), json!(["pass", "fail", "pass", "fail"]));
}

#[test]
fn a_folder_search_finds_specs_however_they_are_indented_and_passes_over_litter() {
    let project = project();
    project.write("a.yaml", "# Pasted\n  goal: Greet\n").write("b.yaml", format!("{:#}", json!({"goal": "Greet"})));
    project.write("ci.yaml", "jobs:\n  goal: build\n").write("._a.yaml", [0, 5, 0xff]).write("~$notes.md", [0xff]);
    assert_eq!(project.run("add . --json").exits(0).json()["specs"], 2);
}

#[test]
fn naming_the_encoding_of_a_table_garbles_no_other_file() {
    for (encoding, name, bytes) in [("gbk", "小波", &b"\xd0\xa1\xb2\xa8"[..]), ("windows-1252", "Zoë", b"Zo\xeb")] {
        let project = project().env("SPECPROBE_ENCODING", encoding);
        project.write("s.yaml", "goal: 问候\nacceptance:\n- 包含“你好{{name}}”\ncases: c.csv");
        project.write("c.csv", [b"id,name\na,", bytes].concat()).write("specprobe.toml", "# 设置的\n");
        project.write_rows("out.jsonl", [json!({"output": format!("你好{name}")})]);
        project.run("probes s.yaml --write").exits(0);
        assert_eq!(run(&project, "out.jsonl").exits(0).json()["totals"]["pass"], 1);
    }
}
