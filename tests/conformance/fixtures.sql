-- What the conformance suite expects to find, as ordinary annotated SQL.

create function pixel() returns bytea immutable
return decode('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==', 'base64');

create function pixel_block() returns jsonb immutable
return jsonb_build_object('type', 'image', 'mimeType', 'image/png', 'data', encode(pixel(), 'base64'));

create function resource_block(uri text) returns jsonb immutable
return jsonb_build_object('type', 'resource', 'resource', jsonb_build_object('uri', uri, 'mimeType', 'text/plain', 'text', 'A note.'));

-- Tools

create function test_simple_text() returns text immutable return 'Some text.';
comment on function test_simple_text is '@mcp Gives text.';

create function test_error_handling() returns text language plpgsql as $$ begin raise 'This always fails.'; end $$;
comment on function test_error_handling is '@mcp Fails.';

create function test_image_content() returns bytea immutable return pixel();
comment on function test_image_content is E'@mcp Gives an image.\n@mcp_media_type image/png';

create function test_audio_content() returns bytea immutable
return decode('UklGRiUAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQEAAACA', 'base64');
comment on function test_audio_content is E'@mcp Gives a sound.\nContent-Type: audio/wav';

create function test_embedded_resource() returns jsonb immutable return resource_block('test://embedded-resource');
comment on function test_embedded_resource is E'@mcp Gives a resource.\n@mcp_content';

create function test_multiple_content_types() returns jsonb immutable
return jsonb_build_array('Three kinds:', pixel_block(), resource_block('test://mixed-content-resource'));
comment on function test_multiple_content_types is E'@mcp Gives three kinds of block.\n@mcp_content';

create function test_tool_with_progress() returns void language plpgsql as $$
begin
    for done in 0..100 by 50 loop
        raise info 'progress %/100', done;
        perform pg_sleep(0.05);
    end loop;
end $$;
comment on function test_tool_with_progress is '@mcp Reports progress.';

create function test_tool_with_logging() returns void language plpgsql as $$
begin
    for step in 1..3 loop
        raise info 'Step %', step;
        perform pg_sleep(0.05);
    end loop;
end $$;
comment on function test_tool_with_logging is '@mcp Logs.';

create function test_logging_tool() returns void return test_tool_with_logging();
comment on function test_logging_tool is '@mcp Logs too.';

create function test_trigger_tool_change() returns void language plpgsql as $$
begin execute format('comment on function test_simple_text is %L', '@mcp Gives text, since ' || now()); end $$;
comment on function test_trigger_tool_change is '@mcp Changes a tool.';

create function test_trigger_prompt_change() returns void language plpgsql as $$
begin execute format('comment on function test_simple_prompt is %L', '@mcp_prompt Says hello, since ' || now()); end $$;
comment on function test_trigger_prompt_change is '@mcp Changes a prompt.';

-- Resources

create function static_text() returns text immutable return 'Some text.';
comment on function static_text is '@mcp_resource test://static-text Text.';

create function static_binary() returns bytea immutable return pixel();
comment on function static_binary is E'@mcp_resource test://static-binary An image.\n@mcp_media_type image/png';

create function watched() returns text immutable return 'Watch this.';
comment on function watched is '@mcp_resource test://watched-resource Text to subscribe to.';

create function template_data(id text) returns json stable return json_build_object('id', id);
comment on function template_data is '@mcp_resource test://template/{id}/data Data for an id.';

-- Prompts

create function test_simple_prompt() returns text immutable return 'Hello.';
comment on function test_simple_prompt is '@mcp_prompt Says hello.';

create function test_prompt_with_arguments(arg1 text, arg2 text) returns text stable return format('%s and %s', arg1, arg2);
comment on function test_prompt_with_arguments is '@mcp_prompt Repeats its arguments.';

create function cities(typed text) returns setof text language sql stable
as $$ select city from unnest(array['paris', 'parma', 'oslo']) city where starts_with(city, typed) $$;
comment on function cities is '@mcp_complete arg1';

create function test_prompt_with_embedded_resource(resource_uri text) returns jsonb stable
return jsonb_build_array(resource_block(resource_uri), 'Read this.');
comment on function test_prompt_with_embedded_resource is '@mcp_prompt Embeds a resource.';

create function test_prompt_with_image() returns jsonb stable return jsonb_build_array(pixel_block(), 'Describe this.');
comment on function test_prompt_with_image is '@mcp_prompt Shows an image.';

-- Questions

create function ask(questions jsonb) returns jsonb language plpgsql as $$
declare answers jsonb := current_setting('mcp.answers');
begin
    if not answers ?& array(select jsonb_object_keys(questions)) then
        raise sqlstate 'MCASK' using message = questions;
    end if;
    return answers;
end $$;

create function form(key text, message text, fields jsonb) returns jsonb stable
return jsonb_build_object(key, jsonb_build_object('method', 'elicitation/create', 'params', jsonb_build_object(
    'message', message, 'requestedSchema', jsonb_build_object('type', 'object', 'properties', fields))));

create function name_form(key text) returns jsonb stable return form(key, 'Your name?', '{"name": {"type": "string"}}');

create function sample(key text, prompt text) returns jsonb stable
return jsonb_build_object(key, jsonb_build_object('method', 'sampling/createMessage', 'params', jsonb_build_object(
    'maxTokens', 100, 'messages', jsonb_build_array(jsonb_build_object(
        'role', 'user', 'content', jsonb_build_object('type', 'text', 'text', prompt))))));

create function roots() returns jsonb immutable return '{"client_roots": {"method": "roots/list"}}'::jsonb;

create function test_sampling(prompt text) returns jsonb return ask(sample('reply', prompt));
create function test_missing_capability() returns jsonb return test_sampling('Hello?');
create function test_elicitation(message text) returns jsonb
return ask(form('user', message, '{"username": {"type": "string"}, "email": {"type": "string"}}'));
create function test_streaming_elicitation() returns jsonb return ask(name_form('user_name'));

create function test_elicitation_sep1034_defaults() returns jsonb return ask(form('profile', 'Is this right?', '{
    "name": {"type": "string", "default": "John Doe"},
    "age": {"type": "integer", "default": 30},
    "score": {"type": "number", "default": 95.5},
    "status": {"type": "string", "enum": ["active", "inactive", "pending"], "default": "active"},
    "verified": {"type": "boolean", "default": true}}'));

create function test_elicitation_sep1330_enums() returns jsonb return ask(form('choices', 'Choose.', '{
    "untitledSingle": {"type": "string", "enum": ["option1", "option2"]},
    "titledSingle": {"type": "string", "oneOf": [{"const": "value1", "title": "One"}, {"const": "value2", "title": "Two"}]},
    "legacyEnum": {"type": "string", "enum": ["opt1", "opt2"], "enumNames": ["One", "Two"]},
    "untitledMulti": {"type": "array", "items": {"type": "string", "enum": ["option1", "option2"]}},
    "titledMulti": {"type": "array", "items": {"anyOf": [{"const": "value1", "title": "One"}, {"const": "value2", "title": "Two"}]}}}'));

create function test_input_required_result_elicitation() returns text
return 'Hello, ' || (ask(name_form('user_name')) #>> '{user_name,content,name}');
create function test_input_required_result_sampling() returns jsonb return ask(sample('capital_question', 'Name a capital.'));
create function test_input_required_result_list_roots() returns jsonb return ask(roots());
create function test_input_required_result_request_state() returns text
return 'state-ok ' || ask(form('confirm', 'Go on?', '{"ok": {"type": "boolean"}}'))::text;
create function test_input_required_result_tampered_state() returns text return test_input_required_result_request_state();
create function test_input_required_result_multiple_inputs() returns jsonb
return ask(name_form('user_name') || sample('greeting', 'Greet me.') || roots());
create function test_input_required_result_multi_round() returns jsonb
return ask(name_form('step1')) || ask(form('step2', 'Your colour?', '{"color": {"type": "string"}}'));
create function test_input_required_result_capabilities() returns jsonb
return ask(case when current_setting('mcp.capabilities')::jsonb ? 'elicitation' then name_form('user_name')
                else sample('greeting', 'Greet me.') end);

select format('comment on function %s is %L', oid::regprocedure, E'@mcp Asks the client.\n@mcp_interactive')
from pg_proc where proname ~ '^test_(sampling|missing|elicitation|streaming|input_required)' \gexec

create function test_input_required_result_prompt() returns text
return ask(form('user_context', 'The context?', '{"context": {"type": "string"}}'))::text;
comment on function test_input_required_result_prompt is E'@mcp_prompt Asks for its context.\n@mcp_interactive';
