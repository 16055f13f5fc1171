-- The tool catalog, format 1. It runs in one transaction, with only pg_catalog on the search path.

create schema if not exists howdah;
comment on schema howdah is 'The tool catalog of Howdah.';

create table howdah.format (version int not null);
insert into howdah.format values (1);

-- One sequence orders every registration, as the first of two tools with one name is the one that counts.
create sequence howdah.registration;

create table howdah.sql_tool_registry (
    name text primary key,
    rank bigint not null default nextval('howdah.registration'),
    description text not null,
    sql_statement text not null,
    -- The statement, with each placeholder reading its value from the array $1, in the order of `params`.
    bound_statement text not null,
    param_types text[] not null,
    params jsonb not null,
    input_schema jsonb not null,
    read_only boolean not null,
    registered_by name not null default session_user
);

create table howdah.mcp_registry (
    name text primary key,
    rank bigint not null default nextval('howdah.registration'),
    url text not null,
    headers jsonb not null,
    headers_env jsonb not null,
    tool_filter text[],
    registered_by name not null default session_user,
    -- Howdah fetches the list while these two differ.
    requested bigint not null default 1,
    fetched bigint not null default 0,
    tried_at timestamptz,
    last_error text,
    tools jsonb not null default '[]'
);

-- The roles that Howdah's pool connects as, besides the owners of this schema and of the database.
create table howdah.server_roles (name name primary key);

-- With no policy, this keeps out pg_read_all_data, pg_write_all_data and any default privileges.
alter table howdah.sql_tool_registry enable row level security;
alter table howdah.mcp_registry enable row level security;
alter table howdah.server_roles enable row level security;

create view howdah.entries as
select rank, 0::bigint as position, name, description, 'sql_tool' as tool_type, params, read_only, input_schema,
       bound_statement, param_types, null as import
from howdah.sql_tool_registry
union all
select r.rank, t.position, t.tool ->> 'name', coalesce(t.tool ->> 'description', t.tool ->> 'name'), 'mcp_tool',
       t.tool -> 'inputSchema', false, t.tool -> 'inputSchema', null, null, r.name
from howdah.mcp_registry r, jsonb_array_elements(r.tools) with ordinality t (tool, position);

create view howdah.tools as
select name, description, tool_type, params, read_only from howdah.entries order by rank, position;

-- Howdah tells the clients that are listening.
create function howdah.announce_change() returns trigger
language plpgsql as $$ begin notify howdah_tools; return null; end $$;
create trigger announce after insert or update or delete on howdah.sql_tool_registry
    execute function howdah.announce_change();
create trigger announce after update of tools or delete on howdah.mcp_registry
    execute function howdah.announce_change();

-- Listing and running

create function howdah.get_mcp_tools() returns table (name text, description text, input_schema jsonb)
language sql stable security definer set search_path = pg_catalog, pg_temp as $$
    select name, description, input_schema from howdah.entries order by rank, position
$$;

create function howdah.find_tool(
    name text, out params jsonb, out param_types text[], out bound_statement text, out read_only boolean, out import text)
language sql stable security definer set search_path = pg_catalog, pg_temp as $$
    select params, param_types, bound_statement, read_only, import from howdah.entries e where e.name = $1
    order by rank, position limit 1
$$;

-- A JSON argument as a literal of the type. Models send arrays and objects as strings too.
create function howdah.literal_of(argument jsonb, type text) returns text
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
declare
    category constant text := (select typcategory from pg_type where oid = type::regtype);
    literal text := argument #>> '{}';
begin
    if (category = 'A' and literal ~ '^\s*\[') or (category = 'C' and literal ~ '^\s*\{') then
        execute format('select v::text from jsonb_to_record($1) as a (v %s)', type::regtype)
            into literal using jsonb_build_object('v', literal::jsonb);
    end if;
    return literal;
end $$;

-- What run_tool and Howdah both run: the statement, and its $1 if it has one. Nothing for an unknown tool.
create function howdah.bind_tool(name text, arguments jsonb)
returns table (statement text, literals text, read_only boolean, import text)
language plpgsql stable as $$
declare
    tool record;
    declared text[];
    odd text;
begin
    select * into tool from howdah.find_tool(name);
    if tool.read_only is null then
        return;
    elsif not has_function_privilege('howdah.run_tool(text, jsonb)', 'execute') then
        -- This fails, in PostgreSQL's own words.
        perform howdah.run_tool(null);
    elsif tool.import is null then
        declared := array(select p ->> 'name' from jsonb_array_elements(tool.params) p);
        odd := coalesce(
            (select format('"%s" is unknown', k) from jsonb_object_keys(arguments) k where k <> all (declared) limit 1),
            (select format('"%s" is missing', k) from unnest(declared) k where arguments -> k is null limit 1));
        if odd is not null then
            raise 'Parameter %.', odd using errcode = 'invalid_parameter_value',
                hint = format('The parameters are: %s.', coalesce(nullif(array_to_string(declared, ', '), ''), 'none'));
        end if;
        select array_agg(howdah.literal_of(arguments -> p.key, p.type) order by p.n) into literals
        from unnest(declared, tool.param_types) with ordinality p (key, type, n);
    end if;
    return query select tool.bound_statement, literals, tool.read_only, tool.import;
end $$;

create function howdah.run_statement(statement text, literals text[]) returns jsonb
language plpgsql as $$
declare
    result refcursor;
    one record;
    items jsonb[] := '{}';
    affected bigint;
begin
    begin
        open result no scroll for execute statement using literals;
    exception when invalid_cursor_definition then
        result := null;
    end;
    if result is null then
        execute statement using literals;
        get diagnostics affected = row_count;
        return jsonb_build_object('rows_affected', affected);
    end if;
    loop
        fetch result into one;
        exit when not found;
        if cardinality(items) = 0 and (select count(*) > count(distinct k) from json_object_keys(to_json(one)) k) then
            raise 'Two of the tool''s columns have one name, and jsonb would keep only the last.'
                using errcode = 'duplicate_column', hint = 'Give each a name of its own.';
        end if;
        items := array_append(items, to_jsonb(one));
    end loop;
    close result;
    return to_jsonb(items);
end $$;

-- It runs with the rights of whoever calls it.
create function howdah.run_tool(name text, arguments jsonb default '{}') returns jsonb
language plpgsql as $$
declare
    tool record;
    result jsonb;
begin
    select * into tool from howdah.bind_tool(name, arguments);
    if not found then
        raise 'There is no tool "%".', name using errcode = 'undefined_object';
    elsif tool.import is not null then
        raise 'The tool "%" is on another server, and SQL makes no HTTP calls.', name
            using errcode = 'feature_not_supported', hint = 'Call it through Howdah''s MCP endpoint.';
    elsif not tool.read_only then
        return howdah.run_statement(tool.statement, tool.literals::text[]);
    end if;

    -- Rolling this block back is the one way out of READ ONLY, and undoes any setting as well.
    begin
        set local transaction_read_only = on;
        result := howdah.run_statement(tool.statement, tool.literals::text[]);
        raise sqlstate 'P0H00';
    exception when sqlstate 'P0H00' then
        return result;
    end;
end $$;

-- Registering

create function howdah.tool_param(name text, type text, description text default null) returns jsonb
language sql immutable return jsonb_build_object('name', name, 'type', type, 'description', description);

create function howdah.tool_params(variadic params jsonb[] default '{}') returns jsonb
language sql stable return to_jsonb(params);

create function howdah.schema_of(type_id oid) returns jsonb
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
declare
    t pg_type := (select p from pg_type p where p.oid = type_id);
begin
    return case
        when t.typtype = 'd' then howdah.schema_of(t.typbasetype)
        when t.typcategory = 'A' then jsonb_build_object('type', 'array', 'items', howdah.schema_of(t.typelem))
        when t.typtype = 'e' then jsonb_build_object('type', 'string', 'enum', array(
            select enumlabel from pg_enum where enumtypid = type_id order by enumsortorder))
        when t.typtype = 'c' or type_id in ('json'::regtype, 'jsonb'::regtype) then '{"type": "object", "properties": {}}'
        when type_id in ('int2'::regtype, 'int4'::regtype, 'int8'::regtype) then '{"type": "integer"}'
        when type_id in ('numeric'::regtype, 'float4'::regtype, 'float8'::regtype) then '{"type": "number"}'
        when t.typcategory = 'B' then '{"type": "boolean"}'
        else '{"type": "string"}'::jsonb
    end;
end $$;

-- It runs with its owner's rights, so it only reads the statement: planning it could run the registrant's code.
create function howdah.create_sql_tool(
    name text, description text, sql_statement text, params jsonb default '[]', read_only boolean default true)
returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $body$
declare
    -- Strings, quoted names and comments are one token each, so that nothing inside them counts.
    tokens constant text[] := array(select m[1] from regexp_matches(sql_statement, $re$(?x)(
        [eE]'(?:[^'\\]|\\.|'')*' | '[^']*' | "[^"]*" | \$\$(?:[^$]|\$[^$])*\$\$ | --[^\n]* | /\*(?:[^*]|\*+[^*/])*\*+/
        | \$\{\w+\} | \$\w+\$ | \$?\w+ | \s+ | .)$re$, 'g') m);
    bare constant text := (select btrim(string_agg(case when t ~ '^\$?\w+$|^[;(]$' then lower(t) else '?' end, ' ' order by n), '( ;')
                           from unnest(tokens) with ordinality u (t, n) where t !~ '^(\s|--|/\*)');
    readers jsonb := '{}';
    types text[] := '{}';
    properties jsonb := '{}';
    param record;
    type_id oid;
    problem text;
begin
    for param in select * from jsonb_to_recordset(coalesce(params, '[]')) as p (name text, type text, description text) loop
        type_id := coalesce(to_regtype(param.type), to_regtype('public.' || param.type));
        problem := coalesce(problem, case
            when coalesce(param.name, '') !~ '^[A-Za-z_][A-Za-z0-9_]{0,62}$' then 'A parameter''s name must be a plain word'
            when properties ? param.name then format('The parameter %s is declared twice', param.name)
            when type_id is null then format('There is no type "%s"', param.type)
            when '${' || param.name || '}' <> all (tokens) then format('${%s} is not used, outside quotes', param.name)
        end);
        exit when problem is not null;
        types := types || format_type(type_id, -1);
        readers := readers || jsonb_build_object('${' || param.name || '}',
            format('(($1::pg_catalog.text[])[%s]::%s)', cardinality(types), format_type(type_id, -1)));
        properties := properties || jsonb_build_object(param.name, howdah.schema_of(type_id)
                                    || jsonb_strip_nulls(jsonb_build_object('description', param.description)));
    end loop;
    problem := coalesce(problem, case
        when coalesce(name, '') !~ '^[A-Za-z0-9_.-]{1,64}$' then 'A tool''s name is up to 64 letters, digits, _, - and .'
        when exists (select from howdah.sql_tool_registry r where r.name = create_sql_tool.name)
            then format('There is a tool "%s" already', name)
        when coalesce(btrim(description), '') = '' then 'A tool needs a description'
        when exists (select from unnest(tokens) t where t ~ '^\$\w+\$$') then 'Quote a string with '' or $$, without a tag'
        when coalesce(bare, '') = '' or bare ~ ';' then 'A tool is exactly one statement'
        when bare ~ '\$\d' then 'Write a parameter as ${name}'
        when read_only and (bare !~ '^(select|with|values|table|show|explain)\y' or bare ~ '\y(update|into|delete from)\y')
            then 'The statement may write, so it needs read_only => false'
    end, (select min(t) || ' is not declared' from unnest(tokens) t where t ~ '^\$\{' and not readers ? t));
    if problem is not null then
        raise '%.', problem using errcode = 'invalid_parameter_value';
    end if;

    insert into howdah.sql_tool_registry (name, description, sql_statement, bound_statement, param_types, params, input_schema, read_only)
    select name, description, sql_statement, string_agg(coalesce(readers ->> t, t), '' order by n), types,
           coalesce(params, '[]'),
           jsonb_build_object('type', 'object', 'properties', properties, 'required', array(select jsonb_object_keys(properties))),
           read_only
    from unnest(tokens) with ordinality u (t, n);
    return name;
end $body$;

-- Only whoever registered a tool, and the schema's owner, may delete it.
create function howdah.delete_tool(name text) returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
    as_owner constant boolean := pg_has_role(session_user, current_user, 'member');
begin
    delete from howdah.sql_tool_registry r where r.name = delete_tool.name and (as_owner or r.registered_by = session_user);
    if found then
        return name;
    end if;
    delete from howdah.mcp_registry r where r.name = delete_tool.name and (as_owner or r.registered_by = session_user);
    if not found then
        raise 'There is no tool or import "%" that is yours to delete.', name using errcode = 'undefined_object';
    end if;
    execute format('drop function if exists howdah.%I()', 'use_' || name);
    return name;
end $$;

-- Importing

-- Leaves a function to its owner, whatever default privileges have given away.
create function howdah.close_function(id regprocedure) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
declare
    grantee regrole;
begin
    execute format('revoke all on function %s from public', id);
    for grantee in select a.grantee from pg_proc p, aclexplode(p.proacl) a where p.oid = id and a.grantee <> p.proowner loop
        execute format('revoke all on function %s from %s', id, grantee);
    end loop;
end $$;

create function howdah.import_mcp_tools(
    name text, url text, transport text default 'streamable_http', headers jsonb default null,
    tool_filter text[] default null, headers_env jsonb default null)
returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
    problem constant text := case
        when coalesce(name, '') !~ '^[A-Za-z0-9_-]{1,50}$' then 'An import''s name is up to 50 letters, digits, _ and -'
        when exists (select from howdah.mcp_registry r where r.name = import_mcp_tools.name)
            then format('There is an import "%s" already', name)
        when coalesce(url, '') !~ '^https?://[^/\s]\S*$' then 'The URL must start with http:// or https://'
        when transport is distinct from 'streamable_http' then 'The only transport is streamable_http'
        when jsonb_typeof(headers) <> 'object' or jsonb_typeof(headers_env) <> 'object'
            then 'headers and headers_env must be objects, with a member for each header'
    end;
begin
    if problem is not null then
        raise '%.', problem using errcode = 'invalid_parameter_value';
    end if;
    insert into howdah.mcp_registry (name, url, headers, headers_env, tool_filter)
    values (name, url, coalesce(headers, '{}'), coalesce(headers_env, '{}'), tool_filter);
    -- EXECUTE on this function is the grant to call the import's tools.
    execute format('create function howdah.%I() returns boolean language sql return true', 'use_' || name);
    perform howdah.close_function(format('howdah.%I()', 'use_' || name)::regprocedure);
    if not pg_has_role(session_user, current_user, 'member') then
        execute format('grant execute on function howdah.%I() to session_user with grant option', 'use_' || name);
    end if;
    return name;
end $$;

-- Gives the number of tools that the import has now. Howdah fetches the new list when it is next asked for one.
create function howdah.refresh_mcp_tools(name text) returns int
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
    tools_now int;
begin
    update howdah.mcp_registry r set requested = requested + 1, tried_at = null where r.name = refresh_mcp_tools.name
    returning jsonb_array_length(tools) into tools_now;
    if not found then
        raise 'There is no import "%".', name using errcode = 'undefined_object';
    end if;
    return tools_now;
end $$;

-- An import whose server has failed is tried again after a while.
create function howdah.is_due(r howdah.mcp_registry) returns boolean
language sql stable return r.fetched <> r.requested and (r.tried_at is null or r.tried_at < now() - interval '30 s');

create function howdah.import_backlog(out due boolean, out under_way boolean)
language sql stable security definer set search_path = pg_catalog, pg_temp as $$
    select bool_or(howdah.is_due(r)), bool_or(fetched <> requested and last_error is null and tried_at > now() - interval '6 s')
    from howdah.mcp_registry r
$$;

-- The next three functions are for the server alone. They ask who calls, since a restore can change their grants.
create function howdah.check_server() returns void
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
begin
    if not (pg_has_role(session_user, current_user, 'member') or pg_has_role(session_user, 'pg_database_owner', 'member')
            or session_user in (select name from howdah.server_roles)) then
        raise 'Only a role in howdah.server_roles may do this.' using errcode = 'insufficient_privilege';
    end if;
end $$;

create function howdah.claim_imports()
returns table (name text, requested bigint, url text, headers jsonb, headers_env jsonb)
language sql security definer set search_path = pg_catalog, pg_temp as $$
    select howdah.check_server();
    update howdah.mcp_registry r set tried_at = now(), last_error = null where howdah.is_due(r)
    returning name, requested, url, headers, headers_env
$$;

-- After a failure, the tools stay as they were.
create function howdah.store_import(name text, requested bigint, tools jsonb, error text) returns void
language sql security definer set search_path = pg_catalog, pg_temp as $$
    select howdah.check_server();
    update howdah.mcp_registry r
    set last_error = $4,
        fetched = case when $4 is null then $2 else fetched end,
        tools = case when $4 is null then to_jsonb(array(
            select t from jsonb_array_elements($3) t where tool_filter is null or t ->> 'name' = any (tool_filter)))
            else r.tools end
    where r.name = $1
$$;

create function howdah.read_import(name text) returns table (url text, headers jsonb, headers_env jsonb)
language sql stable security definer set search_path = pg_catalog, pg_temp as $$
    select howdah.check_server();
    select url, headers, headers_env from howdah.mcp_registry r where r.name = $1
$$;
