// One description of a result's fields serves for both writing and reading, so the two agree.
#include "project/result.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Builder *output; // NULL when reading
    Bytes input;     // what is left
    bool broken;
} Codec;

static void code_bytes(Codec *codec, void *data, size_t size) {
    if (codec->output) {
        builder_append(codec->arena, codec->output, data, size);
    } else if (size > codec->input.size) {
        codec->broken = true;
    } else {
        memcpy(data, codec->input.data, size);
        codec->input = (Bytes){codec->input.data + size, codec->input.size - size};
    }
}

#define CODE(codec, value) code_bytes(codec, &(value), sizeof(value))

// Every item takes at least a byte, which bounds what a damaged count can allocate.
static size_t code_count(Codec *codec, size_t count) {
    uint32_t coded = (uint32_t)count;
    CODE(codec, coded);
    codec->broken |= !codec->output && coded > codec->input.size;
    return codec->broken ? 0 : coded;
}

#define CODE_LENGTH(codec, vector)                                                                 \
    do {                                                                                           \
        size_t length = code_count(codec, (vector)->count);                                        \
        if (!(codec)->output) {                                                                    \
            (vector)->items = arena_allocate((codec)->arena, length * sizeof *(vector)->items);    \
            (vector)->count = (vector)->capacity = length;                                         \
        }                                                                                          \
    } while (0)

static void code_string(Codec *codec, const char **text) {
    size_t size = code_count(codec, *text ? strlen(*text) + 1 : 0);
    if (!size)
        return;
    if (!codec->output)
        *text = arena_allocate(codec->arena, size + 1);
    code_bytes(codec, (char *)*text, size);
}

static void code_strings(Codec *codec, Strings *strings) {
    CODE_LENGTH(codec, strings);
    EACH(string, strings)
        code_string(codec, string);
}

static void code_location(Codec *codec, Location *location) {
    const char *file = location->file;
    location->file = NULL; // an address means nothing to the reader
    CODE(codec, *location);
    code_string(codec, &file);
    location->file = file;
}

static void code_finding(Codec *codec, Finding *finding) {
    code_string(codec, &finding->rule);
    CODE(codec, finding->severity);
    code_location(codec, &finding->location);
    code_string(codec, &finding->message);
    code_string(codec, &finding->help);
    code_string(codec, &finding->callee);
    code_string(codec, &finding->plural);
    CODE_LENGTH(codec, &finding->notes);
    EACH(note, &finding->notes) {
        code_location(codec, &note->location);
        code_string(codec, &note->message);
    }
    code_strings(codec, &finding->causes);
    code_strings(codec, &finding->explains);
    Strings files = finding->other_files ? *finding->other_files : (Strings){0};
    code_strings(codec, &files);
    if (!codec->output && files.count)
        finding->other_files = arena_copy(codec->arena, &files, sizeof files);
    CODE(codec, finding->standing);
    code_strings(codec, &finding->left_by);
    code_strings(codec, &finding->settled_for);
    code_string(codec, &finding->fix.title);
    CODE(codec, finding->fix.certain);
    CODE_LENGTH(codec, &finding->fix.edits);
    EACH(edit, &finding->fix.edits) {
        code_location(codec, &edit->location);
        code_string(codec, &edit->text);
    }
}

static void code_subject(Codec *codec, Subject *subject) {
    code_string(codec, &subject->name);
    code_location(codec, &subject->location);
}

static void code_coverage(Codec *codec, Coverage *coverage) {
    CODE_LENGTH(codec, &coverage->kernels);
    EACH(kernel, &coverage->kernels) {
        code_subject(codec, &kernel->subject);
        CODE(codec, kernel->is_compiled);
    }
    CODE_LENGTH(codec, &coverage->gaps);
    EACH(gap, &coverage->gaps) {
        CODE(codec, gap->kind);
        code_subject(codec, &gap->subject);
        code_location(codec, &gap->location);
        code_string(codec, &gap->reason);
        code_string(codec, &gap->cure);
    }
}

static void code_needs(Codec *codec, Needs *needs) {
    CODE_LENGTH(codec, &needs->questions);
    EACH(question, &needs->questions) {
        CODE(codec, question->kind);
        CODE(codec, question->name);
        CODE(codec, question->answered);
        code_string(codec, &question->asker);
        CODE(codec, question->most);
    }
    code_strings(codec, &needs->lacking);
}

static void code_stamps(Codec *codec, Stamps *sources) {
    CODE_LENGTH(codec, sources);
    EACH(source, sources) {
        code_string(codec, &source->path);
        CODE(codec, source->hash);
        CODE(codec, source->size);
    }
}

static void code_trace(Codec *codec, Trace *trace) {
    CODE_LENGTH(codec, &trace->readings);
    EACH(reading, &trace->readings) {
        CODE(codec, reading->kind);
        CODE(codec, reading->number);
        CODE(codec, reading->seen);
        code_string(codec, &reading->name);
        code_string(codec, &reading->member);
        if (reading->kind == READ_WORDING)
            code_location(codec, &reading->span);
    }
    CODE_LENGTH(codec, &trace->texts);
    EACH(text, &trace->texts)
        code_location(codec, text);
    code_stamps(codec, &trace->sources);
}

static void code_result(Codec *codec, Result *result) {
    CODE(codec, result->status);
    code_string(codec, &result->reason);
    code_string(codec, &result->missing_header);
    code_string(codec, &result->ir);
    CODE(codec, result->cost);
    CODE_LENGTH(codec, &result->findings);
    EACH(finding, &result->findings) {
        if (!codec->output)
            *finding = NEW(codec->arena, Finding);
        code_finding(codec, *finding);
    }
    code_coverage(codec, &result->coverage);
    code_strings(codec, &result->absent);
    code_stamps(codec, &result->sources);
    code_needs(codec, &result->needs);
    code_trace(codec, &result->trace);
    result->object.size = code_count(codec, result->object.size);
    if (!codec->output && result->object.size) // every later worker reads it
        result->object.data = arena_allocate(arena_shared_part(codec->arena), result->object.size);
    if (result->object.size)
        code_bytes(codec, result->object.data, result->object.size);
}

void result_visit_places(Result *result, PlaceVisitor *visit, void *context) {
    EACH(each, &result->findings) {
        Finding *finding = *each;
        visit(&finding->location, NULL, context);
        EACH(note, &finding->notes)
            visit(&note->location, &finding->location, context);
        EACH(edit, &finding->fix.edits)
            visit(&edit->location, &(Location){0}, context);
    }
    EACH(kernel, &result->coverage.kernels)
        visit(&kernel->subject.location, NULL, context);
    EACH(gap, &result->coverage.gaps) {
        visit(&gap->subject.location, NULL, context);
        visit(&gap->location, &gap->subject.location, context);
    }
}

Builder result_encode(Arena *arena, const Result *result) {
    Builder output = {0};
    Result copy = *result;
    code_result(&(Codec){.arena = arena, .output = &output}, &copy);
    return output;
}

bool result_decode(Arena *arena, Bytes bytes, Result *result) {
    Codec codec = {.arena = arena, .input = bytes};
    *result = (Result){0};
    code_result(&codec, result);
    return !codec.broken && !codec.input.size && result->status <= STATUS_FAILED;
}
