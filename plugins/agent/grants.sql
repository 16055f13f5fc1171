-- The grants of a new catalog, or of one that was restored without any.

do $$
declare
    held record;
begin
    if to_regrole('howdah_users') is null then
        create role howdah_users nologin;
    end if;
    perform howdah.close_function(oid) from pg_proc where pronamespace = 'howdah'::regnamespace;
    for held in select distinct c.oid::regclass as relation, a.grantee from pg_class c, aclexplode(c.relacl) a
                where c.relnamespace = 'howdah'::regnamespace and a.grantee <> c.relowner loop
        execute format('revoke all on %s from %s', held.relation, coalesce(nullif(held.grantee, 0)::regrole::text, 'public'));
    end loop;
end $$;

grant usage on schema howdah to public;
grant select on howdah.format to public;
grant execute on function howdah.tool_param, howdah.tool_params to public;
grant execute on function howdah.claim_imports, howdah.store_import, howdah.read_import to public;
grant select on howdah.tools to howdah_users;
grant execute on function howdah.get_mcp_tools, howdah.find_tool, howdah.literal_of, howdah.bind_tool, howdah.run_tool,
                          howdah.run_statement, howdah.import_backlog to howdah_users;
