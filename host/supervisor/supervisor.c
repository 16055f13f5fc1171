// A background worker that runs Howdah beside PostgreSQL. It never passes on the child's exit status, since any but
// 0 and 1 would restart the cluster.
#include <postgres.h>

#include <access/xact.h>
#include <catalog/pg_authid.h>
#include <fmgr.h>
#include <lib/stringinfo.h>
#include <miscadmin.h>
#include <postmaster/bgworker.h>
#include <postmaster/interrupt.h>
#include <postmaster/postmaster.h>
#include <storage/ipc.h>
#include <storage/latch.h>
#include <utils/guc.h>
#include <utils/memutils.h>
#include <utils/pidfile.h>
#include <utils/timestamp.h>
#include <utils/varlena.h>
#include <utils/wait_event.h>

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include "child.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void);
PGDLLEXPORT void howdah_supervisor_main(Datum unused);

enum { tick_ms = 250, most_starts = 100 };

static bool enabled = true;
static char* command;
static char* config_file;
static char* database;
static char* listen_address;
static int restart_max = 5;
static int restart_window = 60;

static char* own_user;
static TimestampTz starts[most_starts];
static int start_count = 0;

void _PG_init(void) {
    if (!process_shared_preload_libraries_in_progress)
        ereport(ERROR, errmsg("howdah_supervisor must be in shared_preload_libraries"));
    // The binary is looked for beside this library, wherever the two were installed.
    Dl_info self;
    if (dladdr(&enabled, &self) == 0) ereport(ERROR, errmsg("howdah_supervisor cannot find its own file"));
    static char usual_command[MAXPGPATH];
    strlcpy(usual_command, self.dli_fname, sizeof usual_command);
    get_parent_directory(usual_command);
    get_parent_directory(usual_command);
    strlcat(usual_command, "/bin/howdah", sizeof usual_command);

    DefineCustomBoolVariable("howdah.enabled", "Whether Howdah runs.", NULL, &enabled, true, PGC_SIGHUP, 0, NULL, NULL,
                             NULL);
    DefineCustomStringVariable("howdah.command", "The howdah binary.", NULL, &command, usual_command, PGC_SIGHUP,
                               GUC_SUPERUSER_ONLY, NULL, NULL, NULL);
    DefineCustomStringVariable("howdah.config_file", "Howdah's INI file, if any.", NULL, &config_file, "", PGC_SIGHUP,
                               GUC_SUPERUSER_ONLY, NULL, NULL, NULL);
    DefineCustomStringVariable("howdah.database", "The database to serve.", NULL, &database, "postgres", PGC_SIGHUP, 0,
                               NULL, NULL, NULL);
    DefineCustomStringVariable("howdah.listen", "Howdah's address and port.", NULL, &listen_address, "", PGC_SIGHUP, 0,
                               NULL, NULL, NULL);
    DefineCustomIntVariable("howdah.restart_max", "How often Howdah is started within the window.", NULL, &restart_max,
                            5, 1, most_starts, PGC_SIGHUP, 0, NULL, NULL, NULL);
    DefineCustomIntVariable("howdah.restart_window", "The window for howdah.restart_max.", NULL, &restart_window, 60, 1,
                            3600, PGC_SIGHUP, GUC_UNIT_S, NULL, NULL, NULL);
    EmitWarningsOnPlaceholders("howdah");

    BackgroundWorker worker = {
        .bgw_name = "howdah supervisor",
        .bgw_type = "howdah supervisor",
        .bgw_flags = BGWORKER_SHMEM_ACCESS | BGWORKER_BACKEND_DATABASE_CONNECTION,
        .bgw_start_time = BgWorkerStart_ConsistentState,
        .bgw_restart_time = 2,
        .bgw_library_name = "howdah_supervisor",
        .bgw_function_name = "howdah_supervisor_main",
    };
    // PostgreSQL looks the worker up by this name, so it must be the path that the library was loaded from.
    if (strlcpy(worker.bgw_library_name, self.dli_fname, sizeof worker.bgw_library_name) >=
        sizeof worker.bgw_library_name) {
        strcpy(worker.bgw_library_name, "howdah_supervisor");
    }
    RegisterBackgroundWorker(&worker);
}

static void append_option(StringInfo out, const char* keyword, const char* value) {
    appendStringInfo(out, "%s='", keyword);
    for (; *value != '\0'; ++value) appendStringInfo(out, *value == '\'' || *value == '\\' ? "\\%c" : "%c", *value);
    appendStringInfoString(out, "' ");
}

static char* connection_string(void) {
    List* folders = NIL;
    SplitDirectoriesString(pstrdup(Unix_socket_directories), ',', &folders);
    StringInfoData out;
    initStringInfo(&out);
    append_option(&out, "host", folders != NIL ? linitial(folders) : "127.0.0.1");
    append_option(&out, "port", psprintf("%d", PostPortNumber));
    append_option(&out, "dbname", database);
    append_option(&out, "user", own_user);
    return out.data;
}

// Everything whose change needs a new process.
static char* settings_summary(void) {
    struct stat file = {0};
    stat(config_file, &file);
    return psprintf("%d\n%s\n%s\n%s\n%s\n%ld.%ld", enabled, command, config_file, database, listen_address,
                    (long)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

// False if it has given up, until the next reload.
static bool start(void) {
    const TimestampTz now = GetCurrentTimestamp();
    if (access(command, X_OK) != 0) {
        ereport(WARNING, errmsg("howdah: cannot run \"%s\": %m", command),
                errhint("Correct howdah.command, and reload."));
        return false;
    }
    if (start_count >= restart_max &&
        !TimestampDifferenceExceeds(starts[(start_count - restart_max) % most_starts], now, restart_window * 1000)) {
        ereport(WARNING, errmsg("howdah: giving up after %d starts in %d s", restart_max, restart_window),
                errhint("The log above has the cause. Reload to try again."));
        return false;
    }
    starts[start_count++ % most_starts] = now;

    char* arguments[7] = {command, "serve"};
    int count = 2;
    if (*config_file != '\0') {
        arguments[count++] = "--config";
        arguments[count++] = config_file;
    }
    if (*listen_address != '\0') {
        arguments[count++] = "--set";
        arguments[count++] = psprintf("server.listen=%s", listen_address);
    }
    if (!child_start(arguments, connection_string())) ereport(WARNING, errmsg("howdah: cannot start a process: %m"));
    return true;
}

// A smart shutdown waits for every client, Howdah among them, before it tells workers. Only this file says sooner.
static bool postmaster_is_stopping(void) {
    char line[MAXPGPATH] = "";
    FILE* file = fopen("postmaster.pid", "r");
    if (file == NULL) return false;
    for (int number = 1; number <= LOCK_FILE_LINE_PM_STATUS && fgets(line, sizeof line, file) != NULL; ++number) {
    }
    fclose(file);
    return strncmp(line, PM_STATUS_STOPPING, strlen(PM_STATUS_STOPPING)) == 0;
}

static void reload(char** summary) {
    ConfigReloadPending = false;
    ProcessConfigFile(PGC_SIGHUP);
    char* current = settings_summary();
    if (strcmp(current, *summary) != 0) child_stop();
    child_signal(SIGHUP);
    pfree(*summary);
    *summary = current;
    start_count = 0;
}

void howdah_supervisor_main(Datum unused) {
    (void)unused;
    pqsignal(SIGHUP, SignalHandlerForConfigReload);
    pqsignal(SIGTERM, SignalHandlerForShutdownRequest);
    BackgroundWorkerUnblockSignals();

    // A connection to no database can read the roles, and stands in the way of no DROP DATABASE.
    BackgroundWorkerInitializeConnection(NULL, NULL, 0);
    StartTransactionCommand();
    own_user = MemoryContextStrdup(TopMemoryContext, GetUserNameFromId(BOOTSTRAP_SUPERUSERID, false));
    CommitTransactionCommand();
    MemoryContextSwitchTo(TopMemoryContext);

    char* summary = settings_summary();
    bool trying = true;
    while (!ShutdownRequestPending && !postmaster_is_stopping()) {
        if (enabled && trying && !child_running()) trying = start();
        const int events =
            WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_POSTMASTER_DEATH, tick_ms, PG_WAIT_EXTENSION);
        if ((events & WL_POSTMASTER_DEATH) != 0) break;
        ResetLatch(MyLatch);
        CHECK_FOR_INTERRUPTS();

        int status = 0;
        if (child_reap(&status)) ereport(LOG, errmsg("howdah: %s", wait_result_to_str(status)));
        if (ConfigReloadPending) {
            reload(&summary);
            trying = true;
        }
    }
    child_stop();
    // With 1, a worker that someone has terminated is started again.
    proc_exit(postmaster_is_stopping() ? 0 : 1);
}
