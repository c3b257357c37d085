### The `chat` command.

chat_greeting = { $turns ->
    [0] the conversation is saved in { $path }; Ctrl-D ends it
    [one] continuing after 1 turn, saved in { $path }; Ctrl-D ends it
   *[other] continuing after { $turns } turns, saved in { $path }; Ctrl-D ends it
}
chat_finishing_turn = turn { $turn } was interrupted, so it is answered first
chat_nothing_said = there was no message to send
chat_resume_help = the conversation is saved in { $path }; add --resume to continue it
chat_checking_again = the criteria have changed since the latest deliverable was submitted, so it was checked again
chat_spec_is_draft = this spec is a draft that nobody has confirmed; run `specprobe confirm { $spec }` once you have read it
chat_input_unreadable = cannot read your message: { $cause }
chat_stage_answering = Waiting for the model
chat_heading_deliverable = Deliverable
chat_heading_check = Checked against the criteria
chat_task_started = Working on { $id } { $name }
chat_task_done = Finished { $id } { $name }
chat_task_blocked = Blocked on { $id } { $name }
chat_task_put_back = Reopened { $id } { $name }
chat_task_learned = Lesson from { $id } { $name }

## A turn that fails

chat_model_failed = { $model } gave no answer: { $cause }
chat_turn_rejected = the provider rejected this turn, so it is left out of later ones: { $cause }
chat_turn_refused = the provider's filter stopped this turn, so it is left out of later ones
chat_reply_cut_off = the reply was cut off at the model's token limit; raise its `max_tokens`, or ask for less at a time
chat_reply_blank = the model's reply was empty
chat_endless_tools = the model was still calling tools after { $rounds } rounds, so the turn was ended
chat_summary_too_long = the summary is more than twice as long as was asked

## Files

chat_exists = { $path } already exists
chat_exists_help = add --resume to continue that conversation, or choose another file with --transcript
chat_output_taken = { $path } is not a deliverable of this conversation, so it was not overwritten
chat_output_taken_help = choose another file with --output; with --resume, the latest deliverable is written to it immediately
chat_transcript_in_use = another chat is writing to this transcript
chat_transcript_foreign = this is not a UTF-8 transcript written by `chat`
chat_transcript_newer = a newer version of specprobe wrote this transcript
chat_transcript_other_spec = this conversation is about the case `{ $case }` of the spec `{ $spec }`
chat_transcript_other_help = choose another file with --transcript
chat_transcript_damaged = this line is not part of a conversation
