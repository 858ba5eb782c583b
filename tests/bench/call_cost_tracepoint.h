// LTTng includes this several times.

#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER cost
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "call_cost_tracepoint.h"

#if !defined(CALL_COST_TRACEPOINT_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define CALL_COST_TRACEPOINT_H
#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(cost, touch, LTTNG_UST_TP_ARGS(long*, object, int, result),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(long, object, (long)object)
                                                   lttng_ust_field_integer(char, result, result)))
#endif

#include <lttng/tracepoint-event.h>
