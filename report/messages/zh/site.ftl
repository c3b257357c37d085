### 只在本地网站上出现的消息。

## 命令

help_serve = 在浏览器里查看运行、用例和规格，并标注结果
help_serve_examples =
    示例：
      specprobe serve
      specprobe serve --port 8400
help_serve_port = 在 127.0.0.1 上监听的端口 [默认：任一空闲端口]
serve_started = 请在浏览器中打开这个地址；按 Ctrl-C 停止服务
serve_cannot_listen = 无法监听端口 { $port }：{ $cause }
serve_cannot_listen_help = 请用 --port 换一个端口，或去掉这个选项，自动选用空闲端口

## 所有页面

site_menu = 导航
site_menu_runs = 运行
site_menu_history = 历史
site_menu_labels = 标注
site_menu_specs = 规格
site_menu_try = 试写标准
site_updating = 正在更新数据…
site_unreachable = 服务没有响应。请重新运行 `specprobe serve`，并打开它给出的地址。
site_refused_token = 地址里缺少 token，或者 token 已失效。请打开 `specprobe serve` 给出的地址。
site_refused_stranger = 本站只能通过 `specprobe serve` 给出的地址访问，也只接受本站页面发出的请求。
site_cannot_show = 无法显示
site_no_such_page = 没有这个页面。
site_no_such_run = 没有编号为 #{ $id } 的运行。
site_malformed = 无法解析请求：{ $cause }
site_use_menu = 请通过上方的导航查找运行、标注和规格。
site_form_too_large = 表单不能超过 { $limit } MiB。

## 运行

site_no_runs = 还没有运行记录。可以用 `specprobe run` 运行一次，或用 `specprobe import` 导入。
site_run_labels = 按名称查看
site_pick_help = 勾选两次或更多运行即可对比。
site_picked_one = 再勾选一次运行，即可与 { $run } 对比。
site_clear_picks = 清除
site_compare = 对比
site_against_baseline = 与基线对比
site_against_previous = 与上一次对比
site_make_base = 设为基准
site_too_many_runs = 最多只能同时对比 { $limit } 次运行。
site_title_of_case = { $case } · { $title }
site_no_such_case = 这些运行里没有这个用例。
site_no_such_case_help = “用例”页列出了它们的全部用例。

## 标注

label_button_agree = 同意
label_button_disagree = 不同意
label_button_pass = 通过
label_button_fail = 未通过
label_button_unsure = 不确定
label_button_withdraw = 撤回
label_field_note = 备注
site_labels_of = { $run } 的标注
site_no_labels = 这次运行还没有标注。打开任一用例，即可同意或推翻其中的判定。
site_badge_random = 随机抽样
site_badge_overrides = 已改判
column_result = 结果
column_graded = 自动判定
column_label = 人工标注
column_labelled_by = 标注人
site_sample_title = 自动判定可信吗？
site_sample_help = 随机抽取结果，在不看判定的情况下标注，就能估计判定的准确程度，并据此校正通过率。请事先定好要标注多少项。在用例页里给出的标注不计入抽样。
site_sample_start = 开始抽样标注
site_sample_go_on = 继续抽样标注
site_sample_of = { $run } 的抽样标注
site_sample_progress = 共 { $all } 项结果，已标注 { $count } 项。
site_sample_question = 输出是否满足这条标准？
site_sample_last = 上一项：{ $case } 的{ $criterion }，标为{ $label }。
site_sample_stop = 结束
site_sample_done = 可供抽样的结果都已标注完毕。
tile_drawn = 已抽样
tile_of_results = 共 { $all } 项结果
tile_agreement = { $of ->
        [judge] 与评审模型的一致率
       *[checks] 与自动判定的一致率
    }
tile_by_graders = 只看自动判定
tile_corrected_rate = 校正后的通过率

## 规格

site_search_specs = 用中文或英文搜索
site_no_specs = 库里还没有规格。可以用 `specprobe add FOLDER` 添加。
site_no_spec_found = 没有找到规格。
site_nothing_close = 没有很相近的规格，以下是最接近的几份。
site_index_not_ready = 索引建好之前，只搜索 ID 和标题。
site_index_failed = 无法打开索引，只搜索了 ID 和标题：{ $cause }
column_latest_pass_rate = 最新通过率
site_spec_facts = { $id } · { $path } · { $cases } 个用例
site_spec_is_draft = 草稿
site_spec_goal = 目标
site_spec_inputs = 输入
site_spec_outputs = 输出
site_spec_constraints = 约束
site_spec_risks = 风险
site_spec_never_run = 这份规格还没有完整运行过，暂无趋势。
site_how_read = 每条标准如何检验
site_no_criteria = 这份规格没有验收标准。
site_own_probes = 自定义探针
site_versions = 版本
site_version = 第 { $number } 版
site_start_from = 以它为模板新建
site_new_goal = 新规格的目标
site_new_goal_hint = 输入目标即可看到草稿
site_copy_draft = 复制草稿
site_copied = 已复制
site_draft_command = 也可以用这条命令把它存成文件：

## 试写标准

site_try_title = 试写标准
site_try_help = 不调用模型，也不保存任何内容。
site_try_criterion_hint = 一句话，中英文均可
site_try_value_hint = 这个变量的值
site_try_output_hint = 粘贴模型的输出
site_try_examples = 输入一条标准，看看它会被怎样理解；也可以从下面的例子开始。
site_try_example_length = 不超过30字
site_try_example_ban = 不得出现“保证”
site_try_example_json = 输出是合法的 JSON
site_try_example_reply = 您好，我们保证五个工作日内退款。
site_try_example_object = {"{"}"紧急程度": "高"{"}"}
site_try_needs_output = 粘贴一条输出即可得到判定。
site_try_verdict = { $verdict ->
        [pass] 通过
        [fail] 未通过
        [judge] 需要评审模型
        [skipped] 不适用
       *[unscored] 无法评分
    }
site_try_reading = 如何检验
site_try_parts = 句子的解析
site_try_judge_help = 正式运行时加上 --judge，标有“评审”的项目就会交给评审模型。
site_try_suggestion = 改用这种写法
try_too_long = 这里的标准不能超过 { $limit } 个字符。
try_too_long_help = 请一次只试一句话。
try_no_such_output = 库里没有这项结果的输出。
