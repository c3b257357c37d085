//! What a model is given, as lines of text.

use specprobe_messages::tr;
use specprobe_types::{Extras, Message, OfferedTool};

pub fn message(message: &Message) -> String {
    let role = match message {
        Message::System(_) => "system",
        Message::User(_) => "user",
        Message::Assistant { .. } => "assistant",
        Message::ToolResult { .. } => "tool",
    };
    let calls = message.tool_calls().iter().map(|call| format!("{}({})", call.name, call.arguments));
    let parts = Some(message.text().to_owned()).filter(|text| !text.is_empty()).into_iter().chain(calls);
    format!("[{role}] {}", Vec::from_iter(parts).join(" "))
}

pub fn tool(OfferedTool { name, description, result, .. }: &OfferedTool) -> String {
    let about = if description.is_empty() { name.clone() } else { format!("{name}: {description}") };
    result.as_ref().map_or(about.clone(), |result| format!("{about} → {result}"))
}

/// Lists the messages in order, followed by the attachments, tools and reply schema.
pub fn whole(opening: &[Message], Extras { later_turns, tools, reply_schema, attachments }: &Extras) -> String {
    let turns = later_turns.iter().map(|turn| format!("[assistant] …\n[user] {turn}"));
    let files = attachments.iter().map(|file| tr!(script_attachment, name = &file.name, kind = &file.media_type));
    let tools = tools.iter().map(|offered| tr!(script_tool, tool = tool(offered)));
    let schema = reply_schema.iter().map(|schema| tr!(script_reply_schema, schema = schema.to_string()));
    let others = files.chain(tools).chain(schema).map(String::from);
    Vec::from_iter(opening.iter().map(message).chain(turns).chain(others)).join("\n")
}
