#include "tool/script.h"

#include <pub_tool_basics.h>
#include <pub_tool_mallocfree.h>

#include <callgrind.h>
#include <vgprof.h>

#include "tool/dump.h"
#include "tool/request.h"
#include "tool/text.h"

static UWord say_yes(const UWord *words)
{
    (void)words;
    return 1;
}

static UWord zero(const UWord *words)
{
    (void)words;
    dump_zero();
    return 0;
}

static UWord dump_with_label(const UWord *words)
{
    const HChar *const label = request_text(words[1], words[2]);
    HChar *const trigger = text_format("Client Request%s%s", label ? ": " : "", label ? label : "");
    dump(DUMP_INTERIM, trigger, NULL);
    VG_(free)(trigger);
    return 0;
}

static const Request requests[] = {
    {VGPROF_REQUEST_IS_RUNNING, say_yes},      {VGPROF_REQUEST_ZERO, zero},
    {VGPROF_REQUEST_DUMP, dump_with_label},    {VG_USERREQ__ZERO_STATS, zero},
    {VG_USERREQ__DUMP_STATS, dump_with_label}, {VG_USERREQ__DUMP_STATS_AT, dump_with_label},
};

void script_init(void)
{
    request_register(requests, sizeof requests / sizeof *requests);
}
