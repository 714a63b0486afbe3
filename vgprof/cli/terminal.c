#include "config.h"

#include "cli/terminal.h"

#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

size_t terminal_count_columns(FILE *stream)
{
    const char *variable = g_getenv("COLUMNS");
    guint64 columns = 0;
    if (variable && g_ascii_string_to_unsigned(variable, 10, 1, UINT16_MAX, &columns, NULL))
        return columns;
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static bool wants_colour(FILE *stream)
{
    const char *refusal = g_getenv("NO_COLOR");
    return !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 &&
           isatty(fileno(stream));
}

void terminal_write(FILE *stream, TerminalStyle style, const char *text)
{
    static const int codes[] = {
        [TERMINAL_BOLD] = 1, [TERMINAL_FAINT] = 2, [TERMINAL_RED] = 31, [TERMINAL_GREEN] = 32};
    if (style != TERMINAL_PLAIN && wants_colour(stream))
        fprintf(stream, "\033[%dm%s\033[0m", codes[style], text);
    else
        fputs(text, stream);
}

/* The end of as many characters of `text` as fit in `width` columns. */
static const char *advance(const char *text, size_t width)
{
    for (; *text; text = g_utf8_next_char(text)) {
        const size_t needed = 1 + g_unichar_iswide(g_utf8_get_char(text));
        if (needed > width)
            break;
        width -= needed;
    }
    return text;
}

G_GNUC_PRINTF(4, 0)
static void print_lines(FILE *stream, TerminalStyle style, size_t width, const char *format,
                        va_list values)
{
    g_autofree char *text = g_strdup_vprintf(format, values);
    g_autofree char *clean = terminal_clean(text);
    for (char *line = clean; line;) {
        const char *limit = advance(line, width ? width : SIZE_MAX);
        char *space = *limit ? memrchr(line, ' ', limit + 1 - line) : NULL;
        if (*limit && !space)
            space = strchr(line, ' ');
        if (space)
            *space = '\0';
        terminal_write(stream, style, line);
        fputc('\n', stream);
        line = space ? space + 1 : NULL;
    }
}

void terminal_print(FILE *stream, TerminalStyle style, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_lines(stream, style, 0, format, values);
    va_end(values);
}

void terminal_wrap(FILE *stream, TerminalStyle style, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_lines(stream, style, terminal_count_columns(stream), format, values);
    va_end(values);
}

char *terminal_clean(const char *text)
{
    GString *clean = g_string_sized_new(strlen(text));
    while (*text) {
        const gunichar character = g_utf8_get_char_validated(text, -1);
        if (!g_unichar_validate(character) || g_unichar_iscntrl(character) ||
            g_unichar_type(character) == G_UNICODE_FORMAT) {
            g_string_append_printf(clean, "\\x%02x", (unsigned char)*text++);
            continue;
        }
        for (const char *next = g_utf8_next_char(text); text < next; text++)
            g_string_append_c(clean, *text);
    }
    return g_string_free(clean, FALSE);
}

size_t terminal_measure(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += 1 + (*text & 0x80 && g_unichar_iswide(g_utf8_get_char(text)));
    return width;
}

char *terminal_shorten(const char *text, size_t width, TerminalCut cut)
{
    const size_t whole = terminal_measure(text);
    if (whole <= width || width == 0)
        return g_strdup(whole <= width ? text : "");
    const size_t room = width - 1;
    const size_t indentation = MIN(strspn(text, " "), room);
    const size_t tail = cut == TERMINAL_CUT_END
                            ? 0
                            : (room - indentation) * (cut == TERMINAL_CUT_START ? 3 : 2) / 3;
    const char *head_end = advance(text, room - tail);
    const char *tail_start = advance(text, whole - tail);
    if (terminal_measure(tail_start) > tail)
        tail_start = g_utf8_next_char(tail_start);
    return g_strdup_printf("%.*s%s%s", (int)(head_end - text), text,
                           g_get_charset(NULL) ? "…" : "~", tail_start);
}

char *terminal_format_count(uint64_t count)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRIu64, count);
    for (gssize comma = (gssize)text->len - 3; comma > 0; comma -= 3)
        g_string_insert_c(text, comma, ',');
    return g_string_free(text, FALSE);
}

char *terminal_format_many(uint64_t count, const char *noun)
{
    g_autofree char *figure = terminal_format_count(count);
    const char *plural = g_str_has_suffix(noun, "s") ? "es" : "s";
    return g_strconcat(figure, " ", noun, count == 1 ? "" : plural, NULL);
}

char *terminal_format_bytes(uint64_t bytes)
{
    if (bytes < 1024)
        return g_strdup_printf("%" PRIu64 " B", bytes);
    const char *prefix = "KMGTPE";
    double amount = (double)bytes / 1024;
    for (; amount >= 1023.95; prefix++)
        amount /= 1024;
    return g_strdup_printf("%.1f %ciB", amount, *prefix);
}

char *terminal_format_share(uint64_t part, uint64_t whole)
{
    if (!whole)
        return g_strdup("");
    const double percent = 100 * (double)part / (double)whole;
    if (part && percent < 0.05)
        return g_strdup("<0.1%");
    return g_strdup_printf("%.1f%%", part < whole ? MIN(percent, 99.9) : percent);
}
