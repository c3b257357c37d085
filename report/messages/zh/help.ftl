### 命令行的帮助，手册页和命令补全也使用这些文字。

## 标题

help_heading_options = 选项
help_heading_global_options = 全局选项
help_heading_calling_models = 调用模型
help_heading_gates = 门禁
help_heading_reports = 报告
help_heading_sandbox = 沙箱
help_heading_code = 代码
help_heading_proposals_by_a_model = 模型建议
help_job_keep_and_find_specs = 保存和查找规格
help_job_write_a_spec = 编写规格
help_job_probe_outputs = 检验输出
help_job_catch_regressions = 发现退化
help_job_steer_a_model_while_it_works = 引导工作中的模型
help_job_probe_programs = 检验程序
help_job_set_up = 安装配置

## specprobe

help_specprobe = 管理规格，按规格检验模型的输出，判断新模型或新提示词是否变差
help_specprobe_examples =
    示例：
      specprobe add specs/
      specprobe new "每周汇报延迟发货的情况" --output late.yaml
      specprobe run specs/ --model openai:gpt-5-mini --label nightly --against baseline
      specprobe compare current candidate --html upgrade.html

    退出码：0 完成，1 未通过门禁，2 用法或输入有误，3 有结果未评分，4 无事可做

## 全局选项

help_global_library = 规格库所在的目录 [默认：向上最近的 .specprobe，没有则在当前目录新建]
help_global_json = 输出 JSON
help_global_encoding = .csv、.tsv、.txt 文件和标准输入的编码，例如 gbk [默认：utf-8]
help_global_trust = 不经询问，就允许项目的文件运行程序，并决定文本和密钥发往何处
help_global_lang = 界面语言：en 或 zh [默认：跟随系统语言]

## 共用的选项

help_calls_args_judges = 评审模型；指定多个时，它们的意见必须一致 [默认：specprobe.toml 里的 `judges`]
help_calls_args_rejudge = 重新询问评审模型，不沿用它对相同请求的回答
help_calls_args_concurrency = 最大并发调用数
help_calls_args_rate = 每分钟最多调用多少次
help_calls_args_token_budget = 输入和输出的 token 合计达到这个数量后，不再发起调用
help_calls_args_cost_budget = 费用达到这个数额后，不再发起调用；按 specprobe.toml 里的模型价格计算
help_calls_args_timeout = 等待一次回复的最长时间 [默认：600]
help_calls_args_retries = 遇到服务故障或限流时的重试次数 [默认：5]

help_gates_args_checks_only = 只看代码能判定的部分；需要评审的问题不影响退出码
help_gates_args_max_unscored = 允许因评审模型或服务故障而未评分的结果比例，例如 0.05 或 5% [默认：0]
help_gates_args_alpha = 允许的误报率，按所有检验合计 [默认：0.05]
help_gates_args_margin = 容差：通过率相差多少仍算等效，例如 0.05 或 5% [默认：0.05]
help_gates_args_require_equivalent = 结论为 `inconclusive` 时也以 1 退出，即只有 `equivalent` 和 `improved` 才算通过
help_gates_args_against = 与这个基线、运行名称（取最新完成的一次）或运行 ID 对比，出现退化时以 1 退出
help_gates_args_watch = 把这次运行与设定 BASE 以来的同名运行合并判断，适用于每晚的定时作业
help_gates_args_min_pass = 通过率低于这个比例时以 1 退出，例如 0.9 或 90%

help_patterns_args_protect = 把这些文件也当作测试加以保护，写法同 .gitignore；可多次指定
help_patterns_args_unprotect = 把这些看起来像测试或测试配置的文件当作代码；可多次指定

help_reports_args_html = 生成一个独立的网页
help_reports_args_markdown = 生成摘要，供合并请求或作业页面使用
help_reports_args_junit = 生成 JUnit XML
help_reports_args_csv = 生成可用电子表格打开的表
help_reports_args_traces = 以 OTLP JSON Lines 格式写出 OpenTelemetry span
help_reports_args_trace_text = 在 span 里包含提示词、输出、标准和判定依据
help_reports_args_metrics = 以 Prometheus 文本格式写出指标
help_reports_args_force = 允许覆盖不是 specprobe 生成的文件；输入文件和规格库除外

help_runs_args_labels = 只选这些名称的运行；末尾的 * 匹配任意后缀
help_runs_args_last = 只选其中最新的 N 次

help_sandbox_args_setup = 每条命令之前在沙箱里运行的 shell 命令，用来启动服务
help_sandbox_args_teardown = 每条命令之后在沙箱里运行的 shell 命令
help_sandbox_args_readable = 除工具链外，还允许命令读取的文件或目录；可多次指定
help_sandbox_args_time_limit = 单条命令的最长运行时间 [默认：300]
help_sandbox_args_memory_limit = 单条命令的内存上限 [默认：4096]
help_sandbox_args_output_limit = 单条命令的输出上限 [默认：16]
help_sandbox_args_wrapper = 用这条 shell 命令代替 bubblewrap 做隔离；要运行的命令会作为参数追加在后面
help_sandbox_args_no_sandbox = 不做隔离，命令可以访问你的文件和网络

help_specs_args_specs = 规格文件、目录或库里的 ID
help_specs_args_constraints = 同时检验约束
help_specs_args_spec = 规格文件或库里的 ID
help_specs_args_case = 规格有多个用例时，这条输出对应的用例

## add

help_add = 把规格添加到库里，或刷新库里已有的规格
help_add_examples =
    示例：
      specprobe add specs .kiro features
      specprobe add --reference docs/design
      specprobe add
help_add_paths = 文件和目录：原生 YAML、Spec Kit、Kiro、OpenSpec、Gherkin 或 Markdown [默认：此前添加过的全部]
help_add_reference = 存为参考文档：编写规格时用作上下文，不会被推荐为模板

## baseline

help_baseline = 把一次运行设为基线，供之后的运行对比
help_baseline_examples =
    示例：
      specprobe baseline release-4    # 把这个名称下最新的运行设为基线
      specprobe run specs --model openai:gpt-5-mini --label nightly --against baseline
      specprobe baseline    # 查看现有的基线
help_baseline_run = 运行名称（取最新的一次）或运行 ID；之后的运行不会改变基线，`prune` 也不会删除它
help_baseline_name = 基线的名称，供需要多个基线的项目使用
help_baseline_clear = 取消基线，保留运行

## calibrate

help_calibrate = 衡量评审模型与人工标注的一致程度
help_calibrate_examples =
    示例：
      specprobe calibrate
      specprobe calibrate --run nightly --judge openai:gpt-5
      specprobe calibrate labels.csv --judge openai:gpt-5-mini
help_calibrate_labels = 每行含 criterion、output 和 label（pass 或 fail），可另含 prompt；格式为 JSON Lines、JSON、CSV 或 xlsx [默认：库里的标注]

## check

help_check = 按规格检验一条输出或一个仓库，不保存结果
help_check_examples =
    示例：
      specprobe check specs/review.yaml review.md
      specprobe check specs/paging.yaml --repo .
help_check_output = 文件或目录；- 表示标准输入
help_check_repo = 在沙箱里对这个目录的副本运行命令探针

## compare

help_compare = 判断一次运行是否比另一次差：差在哪里、有多确定、费用如何
help_compare_examples =
    示例：
      specprobe compare current candidate --html report.html
      specprobe compare current small medium large    # 列出对照表，并对三者分别给出结论

    出现退化时退出码为 1，新运行缺少基准评过分的内容时为 3，两者没有共同用例时为 4。
help_compare_base = 作为基准的运行：基线、运行名称（取最新的一次）或运行 ID
help_compare_new = 要判断的运行；加上 --json 时每次运行输出一行
help_compare_all = 列出全部标准和结果翻转的用例

## completions

help_completions = 打印 shell 的命令补全脚本
help_completions_examples =
    示例：
      specprobe completions bash > ~/.local/share/bash-completion/completions/specprobe
      specprobe completions fish > ~/.config/fish/completions/specprobe.fish
help_completions_shell = 使用这个脚本的 shell

## confirm

help_confirm = 确认已审阅的草稿，并存入库中
help_confirm_examples =
    示例：
      specprobe confirm review.yaml
      specprobe confirm features/refund.feature
help_confirm_spec = `new` 或 `scenarios` 生成的文件，或它在库里的 ID

## context

help_context = 打印一段简短的提示词，让模型在下一轮不跑偏
help_context_examples =
    示例：
      specprobe context review.yaml --task t2
      specprobe context review.yaml --view reviewer --budget 400
help_context_spec = 规格文件或库里的 ID
help_context_task = 当前任务 [默认：不必等待其他任务的第一个进行中的任务，其次是第一个待办任务]
help_context_view = 某个智能体负责的部分：gatherer（输入）、writer（输出）或 reviewer（验收）
help_context_budget = 最多打印多少 token；目标、约束和当前任务总会保留

## diff

help_diff = 显示规格两个版本之间的改动
help_diff_examples =
    示例：
      specprobe diff review.yaml        # 最近一次改动
      specprobe diff review.yaml 1 3
help_diff_spec = 规格文件或库里的 ID
help_diff_from = 较早的版本 [默认：倒数第二版]
help_diff_to = 较晚的版本 [默认：最新版，即文件现在的内容]

## drift

help_drift = 找出对话从哪里开始在需求、角色、格式或事实上偏离了规格
help_drift_examples =
    示例：
      specprobe drift review.yaml chat.json --checks-only
      specprobe drift review.yaml session.jsonl --judge openai:gpt-5
help_drift_spec = 规格文件或库里的 ID
help_drift_transcript = OpenAI 或 Anthropic 格式的消息，JSON 或 JSON Lines 均可；- 表示标准输入
help_drift_case = 规格有多个用例时，这段对话对应的用例
help_drift_checks_only = 只查代码能发现的问题；其余不评分，也不影响退出码

## duplicates

help_duplicates = 列出几乎相同的规格
help_duplicates_examples =
    示例：
      specprobe duplicates
      specprobe duplicates --threshold 0.6 --json
help_duplicates_threshold = 两份规格的文字至少要有多大比例相同，取 0.6 到 1

## export

help_export = 把运行导出为一个文件，供另一台机器 `import` 或 `merge`
help_export_examples =
    示例：
      specprobe export baseline --output baseline.jsonl
      specprobe export --no-text --output history.jsonl    # 全部运行，不含提示词和输出
help_export_runs = 基线、运行名称（各取最新的一次）或运行 ID [默认：全部运行]
help_export_output = 要写入的文件
help_export_no_text = 不含提示词、输出和判定依据；判定仍会保留，因此依然可以对比
help_export_force = 允许覆盖不是导出文件的文件；规格库除外

## history

help_history = 显示趋势、每条标准从哪次运行开始变差、不稳定的探针和模型变更
help_history_examples =
    示例：
      specprobe history nightly --html history.html
      specprobe history 'nightly*' --last 30 --criterion '不超过 200 字'

    未完成的运行、未合并的分片和 --confirm 的第二次采样不计在内。
help_history_spec = 只看这份规格的标准
help_history_criterion = 只看这个 ID 的标准，或包含这些字的标准
help_history_all = 列出全部运行、标准和不稳定的探针

## import

help_import = 从 `export` 生成的文件导入运行
help_import_examples =
    示例：
      specprobe import history.jsonl
      specprobe import --pin baseline.jsonl

    要么全部导入，要么都不导入；库里已有的运行不会重复添加。
    要导入规格，请用 `specprobe add`。
help_import_files = `export` 生成的文件
help_import_pin = 用文件里的基线替换库里的同名基线

## init

help_init = 在当前目录生成带注释的 specprobe.toml，也可生成每晚运行的 CI 作业
help_init_examples =
    示例：
      specprobe init
      specprobe init --ci github --model openai:gpt-5-mini --judge openai:gpt-5 --repeats 3 \
        --install-from https://git.example.com/tools/specprobe.git

    已有的文件不会被改动。
help_init_ci = 同时为这个 CI 服务生成每晚运行的作业
help_init_model = 作业要测试的模型
help_init_judge = 作业使用的评审模型 [默认：specprobe.toml 里的 `judges`]
help_init_repeats = 作业为每个用例生成多少条输出
help_init_install_from = 作业从哪里获取 specprobe：Linux 版的 wheel 或压缩包，或用于构建的 Git 仓库
help_init_revision = 作业构建的标签或提交 [默认：当前 specprobe 的提交]
help_init_specs = 作业使用的规格文件或目录

## lint

help_lint = 查找规格里的问题，并统计代码能判定多少条标准
help_lint_examples =
    发现错误时退出码为 1；警告不影响退出码。

    示例：
      specprobe lint specs
      specprobe lint --explain E002
help_lint_specs = 规格文件、目录或库里的 ID
help_lint_explain = 举例说明一条规则查什么、为什么
help_lint_allow = 忽略这些规则

## list

help_list = 列出库里的规格
help_list_examples =
    示例：
      specprobe list
      specprobe list --reference --json
help_list_reference = 改为列出参考文档

## log

help_log = 从新到旧列出规格的历史版本
help_log_examples =
    示例：
      specprobe log review.yaml
help_log_spec = 规格文件或库里的 ID；文件已删除也可以

## man

help_man = 打印手册页，或为每条命令各生成一页
help_man_examples =
    示例：
      specprobe man | man -l -
      specprobe man ~/.local/share/man/man1
help_man_folder = specprobe.1、specprobe-run.1 等文件写到哪个目录

## mcp

help_mcp = 通过标准输入输出上的 MCP，向编程智能体提供规格
help_mcp_examples =
    提供的工具有 search、show、lint、context、task 和 check。
    它只读写项目目录内的文件，不运行命令，也不调用生成式模型。

    示例（写在编程智能体的 .mcp.json 里）：
    {"  {"}"mcpServers": {"{"}"specprobe": {"{"}"command": "specprobe", "args": ["mcp"]{"}"}{"}"}{"}"}

## merge

help_merge = 把 `run --shard` 的分片合并为一次运行，并像 `run` 一样执行门禁
help_merge_examples =
    示例：
      specprobe merge shards/*.jsonl --against baseline --html report.html
      specprobe merge nightly    # 库里这个名称下的分片
help_merge_shards = `export` 生成的文件，或库里分片的名称或 ID
help_merge_allow_old = 接受相隔数小时的分片，或已经合并过的分片
help_merge_label = 合并后运行的名称 [默认：第一个分片的名称]

## mutate

help_mutate = 测试探针本身：故意破坏一条合格的输出或一个补丁，看探针漏掉了什么
help_mutate_examples =
    示例：
      specprobe mutate specs/review.yaml good-review.md --min-caught 60%
      specprobe mutate specs/paging.yaml --repo . --patch paging.patch --test pytest
help_mutate_output = 一条能通过的输出：文件或目录；- 表示标准输入
help_mutate_min_caught = 发现的破坏低于这个比例时以 1 退出
help_mutate_repo = 在沙箱副本里变异 --patch 给这个仓库新增的行，并运行测试
help_mutate_patch = 统一格式的 diff，例如 `work` 生成的补丁；已经应用过也可以
help_mutate_test = 运行测试的 shell 命令，与规格的命令探针一起使用
help_mutate_max_mutants = 最多尝试多少处变异

## new

help_new = 以最相近的历史规格为模板，为一个需求起草规格
help_new_examples =
    示例：
      specprobe new "评估 2027 年的承运商" --output carriers.yaml
      specprobe new "写一份供应商年度评估" --output 评估.yaml --model openai:gpt-5
help_new_request = 用你自己的话说明想做什么
help_new_output = 要创建的 YAML 文件；不会覆盖已有的文件
help_new_from = 用作模板的规格：文件或库里的 ID [默认：最相近的一份，前提是足够相近]
help_new_blank = 不使用模板
help_new_model = 负责提问和起草的模型
help_new_answers = 对模型所提问题的回答：每行一个，或使用上次留下的文件

## probes

help_probes = 显示每条验收标准是如何被理解的
help_probes_examples =
    示例：
      specprobe probes specs/review.yaml
      specprobe probes specs/review.yaml --explain
      specprobe probes specs/review.yaml --write    # 保存为 specs/review.probes.yaml，供手动修改
      specprobe probes specs/review.yaml --model openai:gpt-5 --review
help_probes_write = 把探针保存为规格旁边的 <spec>.probes.yaml；手动改过的文件不会被覆盖
help_probes_yaml = 打印还没有探针文件时 --write 会保存的内容
help_probes_explain = 显示每条标准的解析过程，或解析卡在哪些词上，以及可行的改写
help_probes_model = 让这个模型用例子测试每条标准的检查，并尽量建议更好的探针
help_probes_review = 逐条查看待处理的建议，决定接受或拒绝
help_probes_accept = 接受待处理的建议
help_probes_reject = 删除待处理的建议
help_probes_criterion = 只处理这个 ID 的标准，或包含这些字的标准

## prune

help_prune = 删除旧的运行；基线以及正在跟踪、带有标注或尚在进行的运行除外
help_prune_examples =
    示例：
      specprobe prune --keep 90
      specprobe prune 'nightly*' --older-than 30 --keep 5 --dry-run

    同时给出两个限制时，两个都超出的运行才会被删除。
help_prune_labels = 只选这些名称的运行；末尾的 * 匹配任意后缀
help_prune_keep = 保留最新的 N 次运行
help_prune_older_than = 保留最近这么多天的运行
help_prune_dry_run = 只列出将被删除的运行，不实际删除

## remove

help_remove = 从库里移除规格或参考文档；文件和运行记录都会保留
help_remove_examples =
    移除之后，只有再次明确指定，才会重新添加。

    示例：
      specprobe remove supplier-review
      specprobe remove specs/archive
help_remove_specs = 库里的 ID、文件或目录

## report

help_report = 重新显示已保存的运行，并生成报告
help_report_examples =
    示例：
      specprobe report nightly
      specprobe report 12 --html run.html --junit run.xml
help_report_run = 基线、运行名称（取最新的一次）或运行 ID

## rescore

help_rescore = 用现在的探针或另一个评审模型，给已保存运行的输出重新评分
help_rescore_examples =
    示例：
      specprobe rescore nightly    # 修改标准或探针之后
      specprobe rescore nightly specs/ --judge anthropic:claude-sonnet-4-5 --label second-opinion
help_rescore_run = 基线、运行名称（取最新的一次）或运行 ID
help_rescore_specs = 规格文件、目录或库里的 ID [默认：原运行使用的规格]
help_rescore_label = 新运行的名称 [默认：原名称加上 -rescored]
help_rescore_constraints = 同时检验约束 [默认：与原运行一致]
help_rescore_resume = 继续新名称下最新的那次运行
help_rescore_dry_run = 只打印将要发起的调用，不实际调用

## restore

help_restore = 把规格恢复到较早的版本，同时保留当前版本
help_restore_examples =
    示例：
      specprobe restore review.yaml 2
help_restore_spec = 规格文件或库里的 ID；文件已删除也可以
help_restore_version = `specprobe log` 显示的版本号

## run

help_run = 检验模型在每个用例上的输出，并保存结果
help_run_examples =
    示例：
      specprobe run specs/ --outputs outputs.jsonl --label current --checks-only
      specprobe run specs/ --model openai:gpt-5 --repeats 3 --label candidate \
        --judge anthropic:claude-sonnet-4-5
      specprobe run specs/ --model python:app.py:answer --label nightly --against baseline --watch
help_run_label = 这次运行的名称，供以后对比时使用
help_run_outputs = 已保存的输出：每行含 spec、case 和 output 的文件（JSON Lines、JSON、CSV、xlsx）、批处理结果、日志、链路数据，或一个目录
help_run_reply_at = 回复在每行输出里的位置，如 $.result.answer
help_run_input_at = 用户的话或消息列表在每行输出里的位置
help_run_model = 要调用的模型：provider:name、python:FILE:FUNCTION、HTTP 地址、exec:command，或 specprobe.toml 里的名称；可多次指定 [默认：promptfoo 配置里的 providers]
help_run_repeats = 每个用例让模型生成多少条输出
help_run_temperature = 模型的温度 [默认：由服务器决定]
help_run_max_tokens = 单条输出的 token 上限；被截断的输出不评分
help_run_resume = 继续这个名称下最新的那次运行，只补上缺少的调用
help_run_shard = 把用例分成 N 份，只运行第 I 份（从 1 开始）；之后用 `specprobe merge` 合并
help_run_confirm = 在 --against 告警之前，对可疑用例重新调用模型，确认下降能够复现
help_run_stop_early = 打乱用例的顺序，一旦确定出现退化就不再调用
help_run_dry_run = 只打印将要发起的调用，不实际调用

## runs

help_runs = 从旧到新列出已保存的运行
help_runs_examples =
    示例：
      specprobe runs
      specprobe runs 'nightly*' --last 7

## scenarios

help_scenarios = 根据标题编写 Gherkin 场景，或给 feature 文件评分
help_scenarios_examples =
    示例：
      specprobe scenarios "订单退款" --output refund.feature \
        --model openai:gpt-5 --reviewer anthropic:claude-sonnet-4-5
      specprobe scenarios --grade ours.feature theirs.feature --steps features/steps
help_scenarios_title = 场景的主题；与 --grade 连用时，按它为所有文件检索同一份上下文
help_scenarios_model = 编写场景的模型；不指定则只生成框架
help_scenarios_reviewer = 第二个模型，负责复核和补全
help_scenarios_output = 要创建的 .feature 文件；不会覆盖已有的文件 [默认：标准输出]
help_scenarios_language = en 或 zh [默认：与标题相同]
help_scenarios_grade = 给这些 feature 文件或目录评分并排比较；不使用模型
help_scenarios_steps = 用来匹配步骤的步骤定义文件或目录；可多次指定

## schema

help_schema = 打印某类文件的 JSON Schema，供编辑器自动补全
help_schema_examples =
    示例：
      specprobe schema spec > spec.schema.json
      然后在规格开头写上：  # yaml-language-server: $schema=spec.schema.json
help_schema_spec = 原生格式的规格
help_schema_probes = <spec>.probes.yaml
help_schema_settings = specprobe.toml

## search

help_search = 按关键词和语义查找最相近的规格，中英文均可
help_search_examples =
    示例：
      specprobe search 回复要求退款的客户
      specprobe search 供应商对比 --format kiro --folder specs
      specprobe search --like refund-reply
help_search_text = 规格的主题，措辞不限，也没有特殊语法；文本以短横线开头时，请在前面加上 --
help_search_queries = 每行一条查询的文件；- 表示标准输入
help_search_like = 查找与这份规格相近的规格：文件或 ID
help_search_top = 返回多少条结果
help_search_format = 只搜索这种格式的规格；可多次指定
help_search_language = 只搜索这种语言的规格：en 或 zh
help_search_folder = 只搜索这个目录下的规格；可多次指定
help_search_reference = 同时搜索参考文档的段落

## show

help_show = 显示 specprobe 从一份规格里读到的内容
help_show_examples =
    示例：
      specprobe show supplier-review
      specprobe show .kiro/specs/login/requirements.md --yaml > login.yaml
help_show_spec = 规格文件、目录或库里的 ID
help_show_yaml = 以原生 YAML 格式打印

## steps

help_steps = 让模型为 feature 里未定义的步骤编写 behave 步骤定义
help_steps_examples =
    示例：
      specprobe steps features/basket.feature --model openai:gpt-5
      specprobe steps shop/features/basket.feature --repo shop --model openai:gpt-5 --implemented
help_steps_feature = 仓库里的 .feature 文件
help_steps_model = 编写步骤的模型：provider:name，或 specprobe.toml 里的名称
help_steps_repo = 仓库 [默认：feature 所在 `features` 目录的上一级，其次是当前目录]
help_steps_output = 保存建议的新文件 [默认：steps 目录下的 NAME_steps.py.proposed，behave 不会加载它]
help_steps_implemented = 功能已经实现，因此允许场景通过；但清空代码后场景必须失败
help_steps_behave = 启动 behave 的 shell 命令

## task

help_task = 直接在规格文件里更改任务的状态
help_task_examples =
    示例：
      specprobe task review.yaml t1 done --result "1200 条记录，数据截至 6 月 30 日"
      specprobe task review.yaml t2 blocked --reason "缺少五月的数据" \
        --lesson "ERP 导出的数据只到四月"
help_task_spec = 规格文件或库里的 ID
help_task_id = 任务的 ID；没有写 ID 的任务依次为 t1、t2 等
help_task_state = pending、in_progress、done 或 blocked
help_task_reason = 任务受阻的原因
help_task_lesson = 试过但行不通的做法；可多次指定

## work

help_work = 让模型在沙箱里实现一份规格，并生成补丁
help_work_examples =
    示例：
      specprobe work paging.yaml --repo . --test pytest --model openai:gpt-5 --patch p.patch
      specprobe work paging.yaml --repo . --test 'pytest --junitxml=report.xml' \
        --model openai:gpt-5 --patch p.patch --repeats 5 --yes
help_work_spec = 已确认的规格：文件或库里的 ID
help_work_repo = 代码仓库；它不会被改动
help_work_test = 运行测试的 shell 命令
help_work_model = 编写代码的模型：provider:name，或 specprobe.toml 里的名称
help_work_self_test = 不用模型，按这个文件里的修复规则自检整套流程
help_work_patch = 补丁通过测试或被接受后写到哪里
help_work_test_report = 测试生成的 JUnit 文件或目录 [默认：测试生成的任何 JUnit 文件]
help_work_case = 规格有多个用例时，要实现的用例
help_work_max_steps = 每轮最多调用多少次工具
help_work_max_observation_tokens = 每轮里工具最多返回多少 token
help_work_repeats = 进行多少轮，每轮都从未改动的仓库开始
help_work_label = 这次运行的名称，供对比或继续时使用
help_work_yes = 到达检查点时不询问，直接继续
help_work_resume = 从中断处继续这个名称下最新的那次运行
help_work_accept = 接受运行所停检查点的补丁
help_work_give_up = 在运行所停的检查点放弃
help_work_on_success = 补丁写出后在沙箱外运行的 shell 命令；$SPECPROBE_PATCH 是补丁的路径

help_saved = 把 OUTPUT 当作已保存的输出，取这个用例的第一行，连同工具调用、上下文和用量

help_chat = 与模型多轮协作，由规格保证它不跑偏
help_chat_examples =
    示例：
      specprobe chat review.yaml --model openai:gpt-5 --output review.md
      specprobe chat review.yaml --model openai:gpt-5 --resume -m "继续" --json
help_chat_model = 与之协作的模型；它必须能调用工具
help_chat_message = 要发送的消息，指定后不再读取标准输入；可多次指定
help_chat_transcript = 对话保存到哪里 [默认：规格旁边的 NAME.chat.jsonl]
help_chat_resume = 如果已有对话记录，则接着继续
help_chat_output = 把最新的交付物保存在这个文件里
help_chat_budget = 每次的提示词里，规格上下文最多占多少 token
help_revise = 让模型按一句话修订规格，应用前先给你过目
help_revise_examples =
    示例：
      specprobe revise review.yaml "不要涉及价格" --model openai:gpt-5
      specprobe revise review.yaml --accept
help_revise_spec = YAML 规格，或它在库里的 ID
help_revise_change = 用你自己的话说明有什么变化
help_revise_model = 提出修改的模型
help_revise_accept = 不经询问直接应用修改；没有给出句子时，应用上次提出的修改
help_task_result = 任务的产出；`context` 会把它带到后续步骤
