#include "config.h"

#include <string.h>

#include "cli/cli.h"
#include "cli/terminal.h"
#include "formats/output.h"

/* A shell knows the id of `vgprof run`, whose only child is the one to steer. */
static guint64 look_past_launcher(guint64 pid)
{
    g_autofree char *program = g_strdup_printf("/proc/%" G_GUINT64_FORMAT "/exe", pid);
    g_autofree char *list = g_strdup_printf(
        "/proc/%" G_GUINT64_FORMAT "/task/%" G_GUINT64_FORMAT "/children", pid, pid);
    g_autofree char *children = NULL;
    const bool has_child = output_is_same_file(program, "/proc/self/exe") &&
                           g_file_get_contents(list, &children, NULL, NULL) && *children;
    return has_child ? g_ascii_strtoull(children, NULL, 10) : pid;
}

static void check_runs_collector(guint64 pid)
{
    g_autofree char *link = g_strdup_printf("/proc/%" G_GUINT64_FORMAT "/exe", pid);
    g_autoptr(GError) error = NULL;
    g_autofree char *program = g_file_read_link(link, &error);
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        cli_fail("there is no process %" G_GUINT64_FORMAT, pid);
    if (error)
        cli_fail("process %" G_GUINT64_FORMAT " belongs to another user", pid);
    if (!strstr(program, "/" COLLECTOR_NAME))
        cli_fail("process %" G_GUINT64_FORMAT " does not run under vgprof: it is %s", pid, program);
}

/* The process maps one of vgdb's files, which shows where they are whatever its TMPDIR was. */
static char *find_vgdb_prefix(guint64 pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%" G_GUINT64_FORMAT "/maps", pid);
    g_autofree char *mappings = NULL;
    g_autoptr(GError) error = NULL;
    g_file_get_contents(path, &mappings, NULL, &error);
    cli_check(error);
    g_autofree char *suffix = g_strdup_printf("-shared-mem-vgdb-%" G_GUINT64_FORMAT "-", pid);
    char *end = strstr(mappings, suffix);
    if (!end)
        cli_fail("process %" G_GUINT64_FORMAT
                 " takes no commands: it has only just started, or has --vgdb=no",
                 pid);
    *end = '\0';
    const char *line = strrchr(mappings, '\n');
    const char *prefix = strchr(line ? line : mappings, '/');
    return g_strconcat("--vgdb-prefix=", prefix, NULL);
}

static int run_control(char **arguments)
{
    static const char *const commands[] = {"dump", "zero", "start", "stop", "status", NULL};
    g_autoptr(GError) misuse = NULL;
    g_auto(GStrv) operands = cli_parse_options(&control_command, arguments, NULL, NULL, &misuse);
    cli_check(misuse);
    guint64 pid = 0;
    if (!operands[0] || !operands[1] ||
        !g_ascii_string_to_unsigned(operands[0], 10, 1, G_MAXINT, &pid, NULL))
        cli_fail("name a process by its id, and then dump, zero, start, stop or status");
    const char *command = commands[cli_choose("command", operands[1], commands, &misuse)];
    cli_check(misuse);
    if (operands[2] && (strcmp(command, "dump") != 0 || operands[3]))
        cli_fail("only dump takes a label, and only one");
    pid = look_past_launcher(pid);
    check_runs_collector(pid);

    g_autofree char *folder = g_path_get_dirname(VALGRIND_PROGRAM);
    g_autofree char *vgdb = g_build_filename(folder, "vgdb", NULL);
    g_autofree char *prefix = find_vgdb_prefix(pid);
    g_autofree char *process = g_strdup_printf("--pid=%" G_GUINT64_FORMAT, pid);
    g_autofree char *line = g_strjoin(" ", command, operands[2], NULL);
    char *words[] = {vgdb, prefix, process, line, NULL};
    g_autofree char *answer = NULL;
    g_autofree char *complaints = NULL;
    g_autoptr(GError) error = NULL;
    g_spawn_sync(NULL, words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &answer, &complaints, NULL,
                 &error);
    cli_check(error);
    if (!*g_strchomp(answer))
        cli_fail("process %" G_GUINT64_FORMAT " did not answer; vgdb said: %s", pid,
                 g_strchomp(complaints));
    if (g_str_has_prefix(answer, "Error: "))
        cli_fail("%s", answer + strlen("Error: "));
    g_auto(GStrv) lines = g_strsplit(answer, "\n", 0);
    for (char **text = lines; *text; text++)
        terminal_print(stdout, TERMINAL_PLAIN, "%s", *text);
    return 0;
}

const Command control_command = {
    .name = "control",
    .operands = "PID dump [LABEL] | zero | start | stop | status",
    .summary = "Steer a process that is running under vgprof",
    .details =
        "  dump    write a profile, print its name, and start again from zero\n"
        "  zero    forget what has been counted; live blocks stay live\n"
        "  start   switch counting on, as after --instr-atstart=no\n"
        "  stop    switch it off\n"
        "  status  show the switch, and what the run has done since the last dump\n"
        "It returns when the process has done it. Waking a process that is idle takes the right\n"
        "to ptrace it; without that, the command waits until the process has work.",
    .examples = "  vgprof control 4242 zero\n"
                "  vgprof control 4242 dump 'after the load test'\n",
    .run = run_control,
};
