/* The collector's end of record/serve.h: finds or starts a server, and exchanges packets with it.
 *
 * A run has one server if it can. `vgprof run` starts it. Otherwise the first process does, as late
 * as possible: if all that it needs is one last dump, as a plain child, and else detached.
 *
 * Under pid 1 nothing can be detached, since that process adopts every orphan. There, and after a
 * server has died, each process starts a child of its own and ends it before it could be seen. */
#ifndef VGPROF_TOOL_SERVER_LINK_H
#define VGPROF_TOOL_SERVER_LINK_H

#include <pub_tool_basics.h>

#include "record/serve.h"

/* Call it after output_init. */
void server_link_init(void);

/* Tells whether a server answers, starting one if need be. `is_last` promises that
 * server_link_close follows before the program goes on. */
Bool server_link_open(Bool is_last);

/* Whether the server that this process knows still answers. */
Bool server_link_answers(void);

/* These need an open link, and say no if the server has ended. `size` is at most
 * SERVE_CONTENTS_LIMIT. */
Bool server_link_send(ServeRequest request, const void *contents, SizeT size);

/* The same without a copy. It borrows the ServeHeader's worth of bytes before `contents`. */
Bool server_link_send_in_place(ServeRequest request, UChar *contents, SizeT size);

/* Waits for the answer, and passes on its lines for the user. The result is valid until the next
 * call. It is NULL if the server has ended, and `unheard` if this process can get no answers. */
const HChar *server_link_receive(const HChar *unheard);

/* Sends, and then receives. */
const HChar *server_link_ask(ServeRequest request, const void *contents, SizeT size,
                             const HChar *unheard);

/* Gets answers even in a child that was forked under a seccomp filter, which may forbid that. */
void server_link_insist_on_answers(void);

/* Whether the run has had other processes or programs, and whether those share a server. */
Bool server_link_has_relatives(void);
Bool server_link_is_shared(void);

/* Ends a server that is this process's child, unless a confined program depends on it. */
void server_link_close(void);

/* ---- What the program does ---- */

/* It is about to give up something that starting a server takes. */
void server_link_prepare_confinement(void);

void server_link_prepare_fork(void);
void server_link_start_child(void);

/* It is about to exec a program that is profiled too. */
void server_link_hand_down(void);

#endif
