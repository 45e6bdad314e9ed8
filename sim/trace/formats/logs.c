#include "trace/formats/logs.h"

#include "base/checks.h"
#include "keys/key_text.h"
#include "trace/formats/log_words.h"
#include "trace/formats/redis_monitor.h"

/* Adds fields to the list, until it has as many as are needed and at least `min_count`. */
static inline void take_fields(Fields *fields, Text rest, size_t min_count)
{
    const size_t max_count = MAX(fields->needed, min_count);
    while (fields->count < max_count && take_field(&rest, &fields->list[fields->count]))
        fields->count++;
}

/* HTTP logs begin with the same derived fields. */
enum { HTTP_METHOD, HTTP_URL, HTTP_PATH, HTTP_DERIVED };

/* Splits "GET /a?b HTTP/1.1". The method is left empty for what is no request, such as "-", a TLS
 * handshake on a plain port, or the preface of HTTP/2. */
static inline void split_request(Text request, Text *list)
{
    const Text method = take_word(&request);
    const char *version = memrchr(request.start, ' ', request.length);
    const Text url = text_between(request.start, version ? version : text_end(request));
    const char *query = find(url, '?');
    const bool is_request = url.length > 0 && method.length > 0 && !find(method, '\\') &&
                            g_ascii_isalpha(method.start[0]) && !text_is(method, "PRI");
    list[HTTP_METHOD] = is_request ? method : EMPTY_TEXT;
    list[HTTP_URL] = url;
    list[HTTP_PATH] = query ? text_between(url.start, query) : url;
}

static inline bool is_status(Text text)
{
    return text.length == 3 && text_starts_with_digit(text);
}

/* nginx's and Apache's common and combined formats, with nginx's names. Apache's vhost_common and
 * vhost_combined have the virtual host before them. */
static const char *const ACCESS_LOG_NAMES[] = {
    "method",          "url",        "path",    "vhost",  "remote_addr",     "ident",
    "remote_user",     "time_local", "request", "status", "body_bytes_sent", "http_referer",
    "http_user_agent", NULL};
enum {
    ACCESS_VHOST = HTTP_DERIVED,
    ACCESS_ADDRESS,
    ACCESS_IDENT,
    ACCESS_USER,
    ACCESS_TIME,
    ACCESS_REQUEST,
    ACCESS_STATUS,
    ACCESS_BYTES,
};

static bool is_ip_address(Text text)
{
    char copy[64] = "";
    memcpy(copy, text.start, MIN(text.length, sizeof copy - 1));
    return g_hostname_is_ip_address(copy);
}

/* A name or an address, with or without a port. */
static bool is_host(Text text)
{
    const char *colon = memrchr(text.start, ':', text.length);
    uint64_t port = 0;
    if (colon && !digits_parse(colon + 1, (size_t)(text_end(text) - colon - 1), &port))
        return false;
    const Text name = colon ? text_between(text.start, colon) : text;
    for (const char *at = name.start; at < text_end(name); at++)
        if (!g_ascii_isalnum(*at) && !strchr("-._*~", *at))
            return is_ip_address(name);
    return name.length > 0;
}

/* Finds the client and any virtual host in what comes before the ident. They may be in either
 * order, and the client may be a list, as X-Forwarded-For is. False if there is more than that. */
static bool split_hosts(Text hosts, Text *list)
{
    Text client = EMPTY_TEXT;
    Text names[2] = {EMPTY_TEXT, EMPTY_TEXT};
    size_t count = 0;
    for (bool is_listed = false; hosts.length > 0; hosts = text_trim(hosts)) {
        const Text word = take_word(&hosts);
        const char *comma = find(word, ',');
        const bool is_client = is_listed || comma || text_is_absent(word) || is_ip_address(word) ||
                               text_is(word, "unix:");
        is_listed = comma && text_end(word)[-1] == ',';
        if (is_client && text_is_absent(client))
            client = comma ? text_between(word.start, comma) : word;
        if (is_client)
            continue;
        if (count == G_N_ELEMENTS(names) || !is_host(word))
            return false;
        names[count++] = word;
    }
    /* Apache may log a client by its name. */
    if (client.length == 0 && count > 0)
        client = names[--count];
    list[ACCESS_ADDRESS] = client;
    list[ACCESS_VHOST] = count > 0 ? names[0] : EMPTY_TEXT;
    return count < G_N_ELEMENTS(names);
}

/* Splits what comes before the time. False if it has a prefix that is no part of the format. */
static inline bool split_client(Text before, Text *list)
{
    Text rest = before;
    const Text first = take_word(&rest);
    list[ACCESS_VHOST] = EMPTY_TEXT;
    list[ACCESS_ADDRESS] = first;
    list[ACCESS_IDENT] = take_word(&rest);
    list[ACCESS_USER] = rest;
    if (text_is_absent(list[ACCESS_IDENT]) && !find(rest, ' ') && !find(first, ':') &&
        !find(first, ','))
        return true;
    /* The ident is nearly always a dash, and a user's name may have spaces. */
    const char *ident = g_strrstr_len(before.start, (gssize)before.length, " - ");
    if (!ident) {
        const char *user = memrchr(before.start, ' ', before.length);
        list[ACCESS_IDENT] = EMPTY_TEXT;
        list[ACCESS_USER] = user ? text_between(user + 1, text_end(before)) : EMPTY_TEXT;
        return split_hosts(user ? text_between(before.start, user) : before, list);
    }
    list[ACCESS_IDENT] = (Text){ident + 1, 1};
    list[ACCESS_USER] = text_between(ident + strlen(" - "), text_end(before));
    return split_hosts(text_between(before.start, ident), list);
}

/* Splits a line from its time onwards. The text before the time is left in ACCESS_ADDRESS for
 * split_client. */
static inline bool split_access_log(Text line, Fields *fields)
{
    Text *list = fields->list;
    const char *open = find(line, '[');
    while (open && (open == line.start || open[-1] != ' '))
        open = find(text_between(open + 1, text_end(line)), '[');
    const char *close = open ? find(text_between(open, text_end(line)), ']') : NULL;
    if (!close)
        return false;
    list[ACCESS_ADDRESS] = text_trim(text_between(line.start, open));
    list[ACCESS_TIME] = text_between(open + 1, close);
    fields->count = ACCESS_REQUEST;
    const Text rest = text_between(close + 1, text_end(line));
    take_fields(fields, rest, ACCESS_BYTES + 1);
    if (fields->count <= ACCESS_BYTES || !text_starts_with(text_trim(rest), "\"") ||
        !is_status(list[ACCESS_STATUS]))
        return false;
    split_request(list[ACCESS_REQUEST], list);
    return true;
}

static bool next_access_log_row(Fields *fields, InputFile *input)
{
    Text line;
    if (!fields_next_line(fields, input, &line))
        return false;
    if (!split_access_log(line, fields))
        return input_fail(input, NULL,
                          "this line is not in the common or combined log format, which is ADDRESS "
                          "- USER [TIME] \"REQUEST\" STATUS BYTES; correct it, or check 'format'");
    const Text before = fields->list[ACCESS_ADDRESS];
    return split_client(before, fields->list) ||
           input_fail(
               input, NULL,
               "'%.*s' has a prefix before the client's address, as syslog, Docker Compose "
               "and grep add; remove it, as with cut or sed, and leave at most a virtual host",
               TEXT_SHOWN(before));
}

/* An Application Load Balancer's fields, by AWS's names. */
static const char *const ALB_NAMES[] = {"method",
                                        "url",
                                        "path",
                                        "client_ip",
                                        "type",
                                        "time",
                                        "elb",
                                        "client",
                                        "target",
                                        "request_processing_time",
                                        "target_processing_time",
                                        "response_processing_time",
                                        "elb_status_code",
                                        "target_status_code",
                                        "received_bytes",
                                        "sent_bytes",
                                        "request",
                                        "user_agent",
                                        "ssl_cipher",
                                        "ssl_protocol",
                                        "target_group_arn",
                                        "trace_id",
                                        "domain_name",
                                        "chosen_cert_arn",
                                        "matched_rule_priority",
                                        "request_creation_time",
                                        "actions_executed",
                                        "redirect_url",
                                        "error_reason",
                                        "target_list",
                                        "target_status_code_list",
                                        "classification",
                                        "classification_reason",
                                        NULL};
enum {
    ALB_CLIENT_IP = HTTP_DERIVED,
    ALB_TYPE,
    ALB_TIME,
    ALB_CLIENT = ALB_TYPE + 3,
    ALB_REQUEST = ALB_TYPE + 12,
    ALB_CREATION_TIME = ALB_TYPE + 21,
};

static inline bool split_alb(Text line, Fields *fields)
{
    Text *list = fields->list;
    fields->count = ALB_TYPE;
    take_fields(fields, line, ALB_REQUEST + 1);
    if (fields->count <= ALB_REQUEST || !text_starts_with_digit(list[ALB_TIME]) ||
        list[ALB_REQUEST].start[-1] != '"')
        return false;
    /* `time` is that of the response. Old logs have no other. */
    while (fields->count <= ALB_CREATION_TIME)
        list[fields->count++] = EMPTY_TEXT;
    if (text_is_absent(list[ALB_CREATION_TIME]))
        list[ALB_CREATION_TIME] = list[ALB_TIME];
    const char *port = memrchr(list[ALB_CLIENT].start, ':', list[ALB_CLIENT].length);
    list[ALB_CLIENT_IP] = port ? text_between(list[ALB_CLIENT].start, port) : list[ALB_CLIENT];
    split_request(list[ALB_REQUEST], list);
    return true;
}

static bool next_alb_row(Fields *fields, InputFile *input)
{
    Text line;
    return fields_next_line(fields, input, &line) &&
           (split_alb(line, fields) ||
            input_fail(input, NULL,
                       "this line is not of an Application Load Balancer's log, which has a type, "
                       "a time, ten more fields and then \"REQUEST\", with spaces between; correct "
                       "it, or check 'format'"));
}

static bool splits(bool (*split)(Text line, Fields *fields), Text line)
{
    g_autofree Fields *fields = g_new0(Fields, 1);
    fields_open(fields);
    const bool ok = split(line, fields);
    fields_close(fields);
    return ok;
}

/* A CSV row may hold a whole log line in one of its later fields, so a delimiter before the time
 * rules out this format. There are two exceptions: a comma after an address belongs to a list of
 * proxies, and Docker Compose begins each line with a name and a bar. */
static bool is_access_log(Text line)
{
    Text rest = line;
    take_word(&rest);
    rest = text_trim(rest);
    const char *word = text_starts_with(rest, "| ") ? rest.start + 1 : line.start;
    for (const char *at = word; at < text_end(line) && *at != '['; at++) {
        if (*at == ' ' || (*at == ',' && is_ip_address(text_between(word, at))))
            word = at + 1;
        else if (strchr(USUAL_DELIMITERS, *at))
            return false;
    }
    return splits(split_access_log, line);
}

static bool is_alb(Text line)
{
    return splits(split_alb, line);
}

static bool is_redis(Text line)
{
    return splits(redis_monitor_split, line);
}

static bool is_cloudfront(Text line)
{
    return text_starts_with(line, CLOUDFRONT_HEADER);
}

static const char *const TWITTER_NAMES[] = {"timestamp", "key",       "key_size", "value_size",
                                            "client_id", "operation", "ttl",      NULL};

static const LogFormat FORMATS[TRACE_ORACLE + 1] = {
    [TRACE_ACCESS_LOG] = {next_access_log_row, is_access_log, ACCESS_LOG_NAMES, ACCESS_ADDRESS,
                          .is_http = true,
                          .columns = {[COLUMN_TIME] = {.field = "time_local"},
                                      [COLUMN_KEY] = {"url", "vhost"},
                                      [COLUMN_OPERATION] = {.field = "method"},
                                      [COLUMN_SIZE] = {.field = "body_bytes_sent"},
                                      [COLUMN_SOURCE] = {.field = "remote_addr"}}},
    [TRACE_ALB] = {next_alb_row, is_alb, ALB_NAMES, ALB_TYPE, .is_http = true,
                   .columns = {[COLUMN_TIME] = {.field = "request_creation_time"},
                               [COLUMN_KEY] = {.field = "url"},
                               [COLUMN_OPERATION] = {.field = "method"},
                               [COLUMN_SIZE] = {.field = "sent_bytes"},
                               [COLUMN_SOURCE] = {.field = "client_ip"}}},
    [TRACE_CLOUDFRONT] = {fields_next_row, is_cloudfront, .is_http = true,
                          .columns = {[COLUMN_TIME] = {"date", "time"},
                                      [COLUMN_KEY] = {"cs-uri-stem", "cs-uri-query"},
                                      [COLUMN_OPERATION] = {.field = "cs-method"},
                                      [COLUMN_SIZE] = {.field = "sc-bytes"},
                                      [COLUMN_SOURCE] = {.field = "c-ip"}}},
    [TRACE_REDIS_MONITOR] = {redis_monitor_next_row, is_redis, REDIS_NAMES, REDIS_TIME,
                             .columns = {[COLUMN_TIME] = {.field = "time"},
                                         [COLUMN_KEY] = {"key", "db"},
                                         [COLUMN_OPERATION] = {.field = "command"},
                                         [COLUMN_SIZE] = {.field = "size"},
                                         [COLUMN_TTL] = {.field = "ttl"},
                                         [COLUMN_SOURCE] = {.field = "client"}}},
    [TRACE_TWITTER] = {fields_next_row, .names = TWITTER_NAMES,
                       .columns = {[COLUMN_TIME] = {.field = "timestamp"},
                                   [COLUMN_KEY] = {.field = "key"},
                                   [COLUMN_OPERATION] = {.field = "operation"},
                                   [COLUMN_SIZE] = {"value_size", "key_size"},
                                   [COLUMN_TTL] = {.field = "ttl"},
                                   [COLUMN_SOURCE] = {.field = "client_id"}}},
};

const LogFormat *log_format(TraceFormat format)
{
    assert((size_t)format < G_N_ELEMENTS(FORMATS));
    return FORMATS[format].next_row ? &FORMATS[format] : NULL;
}
