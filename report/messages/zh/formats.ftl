### 用户的文件有什么问题。消息跟在文件路径后面，主语往往就是这个文件。

## 文件

file_unreadable = 无法读取：{ $cause }
file_unwritable = 无法写入：{ $cause }
file_uncreatable = 无法创建：{ $cause }
file_too_large = 超过了 { $mib } MiB 的上限
file_line_too_long = 这一行超过了 { $mib } MiB 的上限

## 编码

encoding_unknown = 无法识别这种编码；可以试试 gbk、big5、windows-1252 或 utf-16le
encoding_invalid = 不是有效的 { $encoding } 文本
encoding_name_it_help = 请另存为 UTF-8，或指明编码，例如 `--encoding gbk`
encoding_older_help = 请另存为 UTF-8；它可能用的是 GBK、Windows-1252 等旧编码
encoding_too_narrow = 是 { $encoding } 编码的文本，存不下新写入的字符
encoding_use_utf8_help = 请另存为 UTF-8

## 表格

table_unknown_kind = 不是可读取的表格
table_unknown_kind_help = 请另存为 JSON Lines、.csv、.tsv 或 .xlsx
table_is_parquet = 是 Parquet 文件，无法读取
table_is_parquet_help = 请另存为 JSON Lines；在 pandas 里可用 `to_json(path, orient="records", lines=True)`
table_is_compressed = 是压缩文件
table_is_compressed_help = 请先解压
table_several_sheets = 无法确定该读哪张工作表：{ $sheets }
table_several_sheets_help = 请只保留一张，把其余的隐藏或移走
table_column_twice = 有两列都叫 `{ $name }`
table_row_width = 这一行有 { $cells } 个单元格，而表头有 { $columns } 个
table_row_too_wide_help = 含有分隔符或换行的单元格，请用双引号括起来
table_row_one_cell_help = 请用与表头相同的分隔符分开各单元格；如果这一行是备注，请删掉
table_unclosed_quote = 这一行有个单元格以引号开头，却没有以引号结尾
table_unclosed_quote_help = 请用双引号括住整个单元格，里面的每个双引号都写两遍
table_invalid_json = JSON 无效：{ $cause }
table_invalid_json_help = 每行应是一个对象，使用半角双引号，不能有注释或末尾多余的逗号

## 工作簿

workbook_unreadable = 无法作为工作簿读取：{ $cause }
workbook_unreadable_help = 请打开它，另存为不带密码的 .xlsx 工作簿
workbook_too_large = 解压后超过了 { $mib } MiB 的上限

## YAML

yaml_wide_colon_help = 键后面请用半角的 `: `，不要用全角的 `：`
yaml_odd_space_help = 这一行或上一行里有全角空格或不换行空格，请换成普通空格
yaml_fence_help = 请删掉 YAML 前后的 ``` 行
yaml_unspaced_key_help = 请在键的冒号后面加一个空格
yaml_wide_comma_help = 在 { "{" } { "}" } 里，请用半角的 `, ` 分隔各个键，不要用全角的 `，`
yaml_colon_in_text_help = YAML 会把 `: ` 当作键的结尾；含冒号的文本请加上引号
json_has_comment = JSON 里不能写注释
json_has_comment_help = 请删掉注释，或改用 YAML，它的注释以 `#` 开头
yaml_tab_help = 请用空格缩进，不要用制表符
yaml_backslash_help = 含反斜杠的文本请用单引号，不要用双引号
yaml_duplicate_key_help = 请删掉其中一个；如果它是新文档的开头，请在前面加一行 `---`
yaml_symbol_help = 请检查缩进；以 " [ { "{" } * ! 或 ` 等符号开头的文本要加上单引号
yaml_cut_at_comment = YAML 会把这段文本从 ` #` 起的部分当作注释丢掉
yaml_cut_at_comment_help = 请给文本加上引号；如果确实是注释，请在 `#` 后加一个空格
yaml_cut_at_comma = 在 [ ] 或 { "{" } { "}" } 里，YAML 会在逗号处切断这段文本
yaml_cut_at_comma_help = 请给整段文本加上单引号

## YAML 规格

spec_is_not_one = 这不是一份规格
spec_is_not_one_help = 请写上目标（`goal`）和验收标准（`acceptance`）
spec_must_misplaced = `must` 应写在标准上，而不是规格上
spec_must_misplaced_help = 请把这条标准写成 `- { "{" }text: ..., must: true{ "}" }`
spec_is_a_list_help = 多份规格之间请用 `---` 行分隔
spec_items_joined = YAML 会把下面以 `- ` 开头的那一行并入这一项
spec_items_joined_help = 请让列表各项的缩进一致，或给文本加上引号
spec_expected_text = 这里应为文本
spec_expected_text_help = 含有 `: ` 或以 [、{ "{" } 开头的文本，请加上引号
spec_expected_flag = 这里应为 true 或 false
spec_unknown_origin = 来源只能是 user、template 或 model
spec_text_missing = `text` 缺失或为空
spec_criterion_empty = 这条标准是空的
spec_task_unnamed = 这个任务没有 `name`
spec_unknown_task_status = 状态只能是 pending、in_progress、done 或 blocked，不能是 `{ $word }`
spec_criterion_is_a_key = `{ $label }` 后面的冒号使 YAML 把这条标准当成了键
spec_criterion_is_a_key_help = 请把标准写成一句话，并加上引号
spec_key_twice = `{ $written }` 与前面的 `{ $key }` 重复
spec_key_misspelt = 未知的键 `{ $written }`
spec_key_misspelt_help = 你是不是想写 `{ $key }`？
spec_unknown_key_in_item = 条目里有未知的键 `{ $key }`
spec_unknown_key_in_criterion = 标准里有未知的键 `{ $key }`
spec_unknown_key_help = 可用的键有 { $keys }；在 { "{" } { "}" } 里，含逗号的文本要加上引号
spec_is_a_map = 规格应写成若干行 `key: value`
spec_item_is_a_map = 条目应写成若干行 `key: value`
spec_item_with_keys_is_a_map = 带键的条目应写成若干行 `key: value`
spec_criterion_is_a_map = 标准应写成若干行 `key: value`
spec_task_is_a_map = 任务应写成若干行 `key: value`
spec_case_is_a_map = 用例应写成若干行 `key: value`
spec_case_with_id_is_a_map = 带 ID 的用例应写成若干行 `key: value`
spec_vars_is_a_map = `vars` 应写成若干行 `key: value`

## 用例

cases_id_twice = 已经有一个用例叫 `{ $id }`
cases_id_twice_help = 请给每个用例不同的 `id`
cases_is_a_list = `cases` 应为列表
cases_is_a_list_help = 每个用例请以 `- id: ` 开头
cases_table_empty = 里面没有用例
cases_id_nested = 用例的 ID 应为文本或数字；JSON 表格应直接是用例的列表，外面不要再包一层
cases_table_in_list = 写在用例列表里，它会被当作提示词
cases_table_in_list_help = 要读取这张表，请写成 `cases: { $file }`
cases_table_missing = 找不到用例文件 { $path }
cases_table_not_added = 找不到用例文件 { $path }，因此这份规格可以被搜索到，但不能运行
cases_table_outside = `{ $file }` 不在这个项目内
cases_table_outside_help = 请把用例放在规格旁边
cases_criterion_invalid = 某条标准有误：{ $cause }

## Markdown

markdown_is_not_a_spec = 没有目标、需求或验收标准，不是一份规格
markdown_is_not_a_spec_help = 请加上 `验收标准` 标题，或用 `specprobe add --reference` 把它存为参考文档

## Gherkin

gherkin_no_feature = 里面没有功能（Feature）
gherkin_expected_feature = 这里应为功能（Feature）
gherkin_feature_help = 请以 `Feature:` 或 `功能:` 开头，或声明其他语言，例如 `# language: fr`
gherkin_dangling_tags = 这些标签后面没有内容
gherkin_misplaced_tags = 标签后面只能是场景、规则或例子
gherkin_second_doc_string = 一个步骤只能带一段文档字符串
gherkin_misplaced_background = 每个功能或规则只能有一个背景，且须写在场景之前
gherkin_misplaced_examples = 例子应写在场景下面
gherkin_expected_step = 这里应为步骤、表格或标题
gherkin_expected_step_help = 步骤请以 `而且` 等关键字开头，注释请以 `#` 开头
gherkin_unknown_language = `{ $name }` 不是 Gherkin 支持的语言
gherkin_unknown_language_help = 可以试试 en 或 zh-CN
gherkin_row_width = 这一行有 { $cells } 个单元格，而第一行有 { $first } 个
gherkin_row_width_help = 每个单元格都请以 `|` 结束
gherkin_tag_with_space = 标签里不能有空格
gherkin_unclosed_doc_string = 这段文档字符串没有闭合
gherkin_too_large = 场景展开后超过了 { $mib } MiB 的上限
gherkin_too_large_help = 请把这个功能拆成几个文件

yaml_control_character = 这里有一个不可见的控制字符（{ $code }），YAML 不允许使用
yaml_control_character_help = 请删掉它；这类字符多半来自粘贴的文本，或读取时用错了编码
