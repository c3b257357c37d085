### 初始化项目，以及通过 MCP 提供服务。

## init

init_value_not_literal = 应为不含 `$` 的单行文本，因为 CI 服务会展开 `$`
init_wrote_file = 已写入 { $name }
init_kept_file = { $name } 已存在，未作改动
init_include_job = 请在 { $pipeline } 里加上 `include: { $job }`
init_key_and_key = { $first } 和 { $second }
init_give_keys = 请在项目的密钥设置里为这个作业配置 { $keys }
init_revision_of_package = --revision 只用于 Git 仓库；wheel 和压缩包的版本已写在文件名里
init_package_not_pinned = `{ $name }` 不是 specprobe 的发行包；发行包的文件名以 specprobe- 和版本号开头
init_builds_tag = 作业会从标签 { $tag } 构建 specprobe；如果仓库里没有这个标签，请把作业的 REVISION 设为某个提交
init_choose_stage = 无法读取流水线的阶段，因此作业放在了 { $stage }；只有存在其他阶段的作业时，GitLab 才会运行它
init_installs_dependencies = 作业会安装 { $file } 里的 Python 包；如果你的应用和评分器都用不到它们，可以删掉这一步
init_no_dependencies = 这里没有列出依赖的 requirements.txt 或 pyproject.toml；如果你的应用有依赖，请取消作业里安装依赖那一步的注释
init_give_own_keys = 如果你的应用从环境变量读取 API 密钥，请把它们也配置给作业
init_no_judge = 作业没有评审模型；如果有标准需要评审，请设置作业的 SPECPROBE_JUDGE，否则退出码会是 3
init_specs_missing = 作业的 SPECS 是 `{ $specs }`，但这里没有这个路径

## man

man_cannot_write = 无法写入 { $folder }：{ $cause }
man_wrote_pages = 已将手册页写入 { $folder }

## mcp

mcp_error_with_help =
    { $message }
    帮助：{ $help }
mcp_one_output_needed = 必须恰好提供一条输出
mcp_one_output_needed_help = 请提供 `output` 或 `path` 之一
