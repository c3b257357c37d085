//! Seeded specs and outputs in both languages.

use fastrand::Rng;
use serde_json::{Value, json};
use specprobe_tests::Project;

const ENGLISH: &str = "account audit backup balance batch billing budget cache calendar carrier catalogue channel claim \
    contract customer dashboard delivery deposit discount driver engine export fleet forecast gateway invoice journal \
    ledger licence locale margin meeting message metric network order parcel partner patient payment policy price queue \
    quota receipt refund region report review route salary schedule sensor session shipment stock supplier survey \
    ticket token upload vendor warehouse the of and with for each when must show keep send compare";
const CHINESE: &str = "账户 审计 备份 余额 批次 账单 预算 缓存 日程 承运 目录 渠道 理赔 合同 客户 看板 交付 押金 折扣 司机 导出 车队 预测 \
    网关 发票 台账 许可 利润 会议 消息 指标 网络 订单 包裹 患者 支付 政策 价格 队列 配额 收据 退款 区域 报告 评审 路线 薪资 库存 的 和 需要 显示";

pub struct Writer {
    random: Rng,
    vocabularies: [Vec<&'static str>; 2],
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            vocabularies: [ENGLISH, CHINESE].map(|words| words.split_whitespace().collect()),
        }
    }

    /// Every fourth `n` is Chinese.
    pub fn sentence(&mut self, n: usize, length: usize) -> String {
        let is_chinese = n % 4 == 3;
        let vocabulary = &self.vocabularies[usize::from(is_chinese)];
        let words: Vec<_> = (0..length).map(|_| vocabulary[self.random.usize(..vocabulary.len())]).collect();
        if is_chinese { words.concat() + "。" } else { words.join(" ") + "." }
    }

    pub fn sentences(&mut self, n: usize, count: usize) -> Vec<String> {
        (0..count).map(|_| self.sentence(n, 14)).collect()
    }

    /// Native, Markdown and Gherkin specs in turn, below `specs/`. Every other feature names an API and a field.
    pub fn specs(&mut self, project: &Project, count: usize) {
        for n in 0..count {
            let (title, goal, criteria) = (self.sentence(n, 5), self.sentences(n, 2).join(" "), self.sentences(n, 8));
            let (extension, text) = match n % 3 {
                0 => ("yaml", json!({"title": title, "goal": goal, "acceptance": criteria}).to_string()),
                1 => (
                    "md",
                    format!(
                        "# {title}\n\n## Goal\n\n{goal}\n\n## Acceptance criteria\n\n- {}\n",
                        criteria.join("\n- ")
                    ),
                ),
                _ => {
                    let call =
                        if n % 2 == 0 { format!(" POST /api/orders/{n} with an order_id") } else { String::new() };
                    let scenario = |steps: &[String]| {
                        format!(
                            "\n  Scenario: {}\n    Given {}\n    When {}{call}\n    Then {}\n",
                            steps[0], steps[1], steps[2], steps[3]
                        )
                    };
                    (
                        "feature",
                        format!("Feature: {title}\n  {goal}\n{}", criteria.chunks(4).map(scenario).collect::<String>()),
                    )
                }
            };
            project.write(&format!("specs/{}/{n}.{extension}", n / 100), text);
        }
    }

    /// A report of about `size` bytes that meets [`suite`], unless it is `flawed`.
    pub fn report(&mut self, n: usize, size: usize, flawed: bool) -> String {
        let mut report = format!("# Region {n}\n\n## Summary\n\n{}\n\n## Detail\n\n", self.sentence(n, 20));
        while report.len() < size / 2 {
            report += &format!("{}\n\n", self.sentences(n, 3).join(" "));
        }
        report += "| Item | Amount | Source |\n| --- | --- | --- |\n";
        while report.len() < size {
            report += &format!("| {} | {} | {} |\n", self.sentence(n, 3), self.random.u32(..9999), self.sentence(n, 2));
        }
        if flawed { report + "| Rest | 0 | |\n" } else { report }
    }

    /// About one in ten is flawed.
    pub fn outputs(&mut self, project: &Project, name: &str, count: usize) {
        let mut row = |n: usize| {
            let flawed = self.random.u8(..10) == 0;
            json!({"case": format!("c{n}"), "output": self.report(n, 2000, flawed)})
        };
        project.write_rows(name, (0..count).map(&mut row));
    }
}

pub fn suite(cases: usize) -> Value {
    json!({
        "id": "suite",
        "goal": "Report on the deliveries of one region",
        "constraints": ["Do not estimate figures", "Do not name employees", "Never recommend a supplier"],
        "acceptance": [
            "The report has the sections Summary and Detail",
            "The report has a table with the columns Item, Amount and Source",
            "No cell in the Source column is empty",
            "The Summary section has at most 80 words",
            "不得出现“建议买入”",
        ],
        "tasks": [{"id": "collect", "name": "Collect deliveries", "status": "pending"}, {"id": "write", "name": "Write the report"}],
        "cases": (0..cases).map(|n| json!({"id": format!("c{n}"), "vars": {"region": n}})).collect::<Vec<_>>(),
    })
}
