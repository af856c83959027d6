// Turns PTX into the calls that C++ would make, so that one model serves both. The statement's own
// registers become variables, which is how a predicate or an address gets from one instruction to
// the next.
#include "base/scan.h"
#include "base/text.h"
#include "cuda/lower/assembly.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The first row that fits is taken. The call gets the instruction's operands in order, less a cache
// policy and less the first if that is a result; `wgmma` gets the address of that. With no
// function, the instruction is left out.
static const struct {
    const char *opcodes, *function;
} CALLS[] = {
    {"cp.async.c[ag].shared*", "__pipeline_memcpy_async"},
    {"cp.async.commit_group", "__pipeline_commit"},
    {"cp.async.wait_group cp.async.wait_all", "__pipeline_wait_prior"},
    {"cp.async.mbarrier.arrive.noinc*", "cuda::ptx::cp_async_mbarrier_arrive_noinc"},
    {"cp.async.mbarrier.arrive*", "cuda::ptx::cp_async_mbarrier_arrive"},
    {"cp.async.bulk.commit_group", "cuda::ptx::cp_async_bulk_commit_group"},
    {"cp.async.bulk.wait_group*", "cuda::ptx::cp_async_bulk_wait_group"},
    {"cp.async.bulk.tensor.* "
     "cp.reduce.async.bulk.tensor.*",
     "cuda::ptx::cp_async_bulk_tensor"},
    {"cp.async.bulk.@(shared|global)*", "cuda::ptx::cp_async_bulk"},
    {"cp.reduce.async.bulk.*", "cuda::ptx::cp_reduce_async_bulk"},
    {"st.async.*mbarrier* red.async.*mbarrier*", "cuda::ptx::st_async"},
    {"mbarrier.init*", "cuda::ptx::mbarrier_init"},
    {"mbarrier.arrive.*expect_tx*", "cuda::ptx::mbarrier_arrive_expect_tx"},
    {"mbarrier.arrive.*", "cuda::ptx::mbarrier_arrive"},
    {"mbarrier.arrive_drop.*", "__mbarrier_arrive_and_drop"},
    {"mbarrier.expect_tx*", "cuda::ptx::mbarrier_expect_tx"},
    {"mbarrier.t@(ry|est)_wait*parity*", "cuda::ptx::mbarrier_try_wait_parity"},
    {"mbarrier.t@(ry|est)_wait*", "cuda::ptx::mbarrier_try_wait"},
    {"mbarrier.inval* fence.proxy.async.global wgmma.fence* "
     "tcgen05.@(ld|st|wait|fence|alloc|dealloc|relinquish)*",
     NULL},
    {"fence.proxy.async*", "cuda::ptx::fence_proxy_async"},
    {"bar.warp.sync", "__syncwarp"},
    {"bar?(rier)?(.cta).sync*", "__barrier_sync_count"},
    {"bar?(rier)?(.cta).arrive*", "__barrier_arrive"},
    {"barrier.cluster.arrive*", "cuda::ptx::barrier_cluster_arrive"},
    {"barrier.cluster.wait*", "cuda::ptx::barrier_cluster_wait"},
    {"mapa*", "__cluster_map_shared_rank"},
    {"elect.sync", "cuda::ptx::elect_sync"},
    {"griddepcontrol.wait", "cudaGridDependencySynchronize"},
    {"griddepcontrol.launch_dependents", "cudaTriggerProgrammaticLaunchCompletion"},
    {"wgmma.mma_async*", "cuda::ptx::wgmma_mma_async"},
    {"wgmma.commit_group*", "cuda::ptx::wgmma_commit_group"},
    {"wgmma.wait_group*", "cuda::ptx::wgmma_wait_group"},
    {"tcgen05.mma*", "cuda::ptx::tcgen05_mma"},
    {"tcgen05.commit*", "cuda::ptx::tcgen05_commit"},
    {"ldmatrix.*m8n8*.b16", "ldmatrix"},
    {"stmatrix.*m8n8*.b16", "stmatrix"},
    {"ld.shared*", "cuda::ptx::ld_shared"},
    {"st.shared*", "cuda::ptx::st_shared"},
};

// These fit a row and do something else.
static const char WITHOUT_MODEL[] =
    "mbarrier.arrive_drop*expect_tx* cp.*cta_group::2*multicast* cp.*multicast*cta_group::2*";

static const char WITH_RESULT[] = "mbarrier.@(arrive|t*_wait)* mapa* elect* wgmma.mma* ld*";

// One statement of assembly, while its instructions are turned into IR.
typedef struct {
    Body *body;
    Cursors operands;
    bool *is_assigned;
    Map registers;    // the address of each, by name
    IrNode *all;      // the whole
    IrNode *block;    // where the instruction at hand goes
    bool spins;       // it jumps back until a wait has succeeded
    bool is_modelled; // so far
    bool is_of_use;   // it says more than an opaque node would
} Translation;

static IrNode *number(const Translation *translation, int64_t value) {
    return emit_integer(translation->body, translation->body->unit->long_type, value);
}

static IrNode *unknown(const Translation *translation) {
    return assembly_result(translation->body, translation->body->unit->long_type);
}

static IrNode *as_number(const Translation *translation, IrNode *value) {
    return value->type->kind == TYPE_FLOAT
               ? unknown(translation)
               : emit_cast(translation->body, value, translation->body->unit->long_type);
}

static IrNode *combine(const Translation *translation, IrOperation operation, IrNode *left,
                       IrNode *right) {
    IrUnit *unit = translation->body->unit;
    return ir_binary(unit, operation, operation >= OP_EQUAL ? unit->bool_type : unit->long_type,
                     as_number(translation, left), as_number(translation, right),
                     translation->body->here);
}

static IrNode *new_call(const Translation *translation, const char *name, bool has_result) {
    Body *body = translation->body;
    IrType *type = has_result ? body->unit->long_type : body->unit->void_type;
    return ir_call(body->unit, function_invent(body->lowering, name, NULL, type), body->here);
}

// Which of the statement's operands a word names, or -1. Clang may spell one "%1", "$1" or "${1}".
static int operand_named(const Translation *translation, const char *word) {
    const char *digits = word + strspn(word, "%${");
    char *end;
    long index = strtol(digits, &end, 10);
    return digits != word && end != digits && (size_t)index < translation->operands.count
               ? (int)index
               : -1;
}

static IrNode *special_register(Translation *translation, const char *word) {
    char *name = arena_format(translation->body->unit->arena, "cuda::ptx::get_sreg_%s", word);
    for (char *dot; (dot = strchr(name, '.'));)
        *dot = '_';
    translation->is_of_use = true;
    return new_call(translation, name, true);
}

// The value of a word such as "$1", "16", "p" or "%laneid", or of a sum of them.
static IrNode *value_of_word(Translation *translation, const char *word) {
    Body *body = translation->body;
    const char *plus = strchr(word, '+');
    if (plus)
        return combine(
            translation, OP_ADD,
            value_of_word(translation, arena_substring(body->scratch, word, (size_t)(plus - word))),
            value_of_word(translation, plus + 1));
    int index = operand_named(translation, word);
    if (index >= 0)
        return cxx_value(body, translation->operands.items[index]);
    const IrNode *address = map_get_string(&translation->registers, word);
    if (address)
        return ir_load(body->unit, emit_again(body, address), body->here);
    const char *special = word + strspn(word, "%");
    if (special != word && name_matches(special, "laneid cluster* nclusterid.?"))
        return special_register(translation, special);
    char *end;
    int64_t value = strtoll(word, &end, 0);
    return end != word ? number(translation, value) : unknown(translation);
}

// With no value, what the word names becomes unknown.
static void assign(Translation *translation, const char *word, IrNode *value) {
    Body *body = translation->body;
    int index = operand_named(translation, word);
    if (index >= 0) {
        CXCursor output = translation->operands.items[index];
        translation->is_assigned[index] = value && body_type(body, output)->kind != TYPE_FLOAT;
        if (translation->is_assigned[index])
            value = ir_store(body->unit, cxx_address(body, output),
                             emit_cast(body, value, body_type(body, output)), body->here);
        emit(body, translation->block, value);
        return;
    }
    const IrNode *address = map_get_string(&translation->registers, word);
    if (!address) {
        IrVariable *variable = temporary_variable(body, body->unit->long_type);
        temporary_declare(body, translation->all, variable);
        address = ir_address(body->unit, variable, body->here);
        map_put_string(body->scratch, &translation->registers, word, address);
    }
    emit(body, translation->block,
         emit_store(body, address, value ? as_number(translation, value) : unknown(translation)));
}

// An instruction's operands, without spaces or square brackets. A vector is one, and is "{".
static Strings words_of(Arena *arena, const char *text) {
    Strings words = {0};
    Builder word = {0};
    for (int depth = 0; *(text = scan_space(text)) && *text != ';'; text++) {
        if (text_starts_with(text, "${")) {
            size_t length = strcspn(text, "}");
            if (!depth)
                builder_append(arena, &word, text, length);
            text += length - !text[length];
        } else if (*text == '{' || text_starts_with(text, "$(")) {
            text += *text == '$';
            builder_append(arena, &word, "{", !depth++);
        } else if (*text == '}' || text_starts_with(text, "$)")) {
            text += *text == '$';
            depth -= depth > 0;
        } else if (!depth && *text == ',') {
            PUSH(arena, &words, builder_text(&word));
            word = (Builder){0};
        } else if (!depth && !strchr("[]", *text)) {
            builder_append(arena, &word, text, 1);
        }
    }
    if (word.count)
        PUSH(arena, &words, builder_text(&word));
    return words;
}

// The bytes that a load or a store moves.
static int64_t width_of(const char *opcode) {
    int64_t bits = strtol(strrchr(opcode, '.') + 2, NULL, 10);
    const char *vector = strstr(opcode, ".v");
    return bits / 8 * (vector && strchr("248", vector[2]) ? vector[2] - '0' : 1);
}

// Some models need what the opcode says, or the operands in another form than PTX has them.
static void adjust_arguments(Translation *translation, const char *opcode, IrNode *call) {
    IrUnit *unit = translation->body->unit;
    IrNodes *operands = &call->operands; // the function, and then its arguments
    operands->count -= strstr(opcode, "cache_hint") && operands->count > 1;
    if (name_matches(opcode, "cp.async.c[ag].*") && operands->count > 4) {
        operands->count = 4; // the further one says how much of the source is read
        ir_add(unit, call, number(translation, 1));
    } else if (text_equal(opcode, "cp.async.wait_all")) {
        emit(translation->body, translation->block,
             new_call(translation, "__pipeline_commit", false));
        ir_add(unit, call, number(translation, 0));
    } else if (name_matches(opcode, "??matrix.* ??.shared*") && operands->count > 1) {
        int64_t rows = strstr(opcode, ".x4") ? 32 : strstr(opcode, ".x2") ? 16 : 8;
        operands->count = 2;
        ir_add(unit, call, number(translation, opcode[2] == '.' ? width_of(opcode) : rows));
    } else if (name_matches(opcode, "st.async* red.async*")) {
        ir_add(unit, call, number(translation, width_of(opcode)));
    } else if (name_matches(opcode, "*tile::@(gather|scatter)4*") && operands->count > 2) {
        // These move several boxes, so the map is kept from the model.
        operands->items[strstr(opcode, "gather") ? 2 : 1] = unknown(translation);
    } else if (strstr(opcode, "im2col") && operands->count > 5) {
        operands->items[5] = operands->items[--operands->count];
    }
}

// The address of the first register of the vector that `text` begins with, or 0.
static IrNode *first_register(Translation *translation, const char *text) {
    text = scan_space(text);
    text += text_starts_with(text, "$(") ? 2 : *text == '{';
    int index = operand_named(translation, scan_space(text));
    return index < 0 ? number(translation, 0)
                     : cxx_address(translation->body, translation->operands.items[index]);
}

static void translate_call(Translation *translation, size_t row, const char *opcode,
                           const char *text) {
    Strings words = words_of(translation->body->scratch, text);
    const char *name = CALLS[row].function;
    bool has_result = words.count && name_matches(opcode, WITH_RESULT);
    if (translation->spins && strstr(name, "try_wait"))
        name = strstr(name, "parity") ? "cuda::barrier::wait_parity" : "cuda::barrier::wait";
    IrNode *call = new_call(translation, name, has_result);
    if (text_starts_with(opcode, "wgmma.mma"))
        ir_add(translation->body->unit, call, first_register(translation, text));
    for (size_t index = has_result; index < words.count; index++)
        ir_add(translation->body->unit, call, value_of_word(translation, words.items[index]));
    adjust_arguments(translation, opcode, call);
    const char *predicate = has_result ? strchr(words.items[0], '|') : NULL;
    if (has_result)
        assign(translation, predicate ? predicate + 1 : words.items[0], call);
    else
        emit(translation->body, translation->block, call);
}

// What an instruction computes, or NULL if it is not one of the few that prepare for the others.
static IrNode *computed(Translation *translation, const char *opcode, Strings words) {
    static const struct {
        const char *opcodes;
        IrOperation operation;
    } OPERATIONS[] = {
        {"add.[su]*", OP_ADD},         {"and.*", OP_BIT_AND},
        {"setp.eq.[bsu]*", OP_EQUAL},  {"setp.ne.[bsu]*", OP_NOT_EQUAL},
        {"setp.lt.[su]*", OP_LESS},    {"setp.le.[su]*", OP_LESS_EQUAL},
        {"setp.gt.[su]*", OP_GREATER}, {"setp.ge.[su]*", OP_GREATER_EQUAL},
    };
    Body *body = translation->body;
    translation->is_of_use |= name_matches(opcode, "cvta.to.shared*");
    if (words.count == 2 && name_matches(opcode, "mov.* cvta.*shared* cvt.u??.u??"))
        return as_number(translation, value_of_word(translation, words.items[1]));
    if (words.count == 4 && text_starts_with(opcode, "selp.")) {
        IrNode *choice = emit_node(
            body, IR_SELECT, body->unit->long_type,
            emit_cast(body, value_of_word(translation, words.items[3]), body->unit->bool_type),
            as_number(translation, value_of_word(translation, words.items[1])));
        return ir_add(body->unit, choice,
                      as_number(translation, value_of_word(translation, words.items[2])));
    }
    for (size_t row = 0; words.count == 3 && row < COUNT_OF(OPERATIONS); row++)
        if (name_matches(opcode, OPERATIONS[row].opcodes))
            return combine(translation, OPERATIONS[row].operation,
                           value_of_word(translation, words.items[1]),
                           value_of_word(translation, words.items[2]));
    return NULL;
}

static void translate_instruction(Translation *translation, const char *opcode, const char *text) {
    Arena *scratch = translation->body->scratch;
    bool has_model = !name_matches(opcode, WITHOUT_MODEL);
    for (size_t row = 0; row < COUNT_OF(CALLS) && has_model; row++) {
        if (!name_matches(opcode, CALLS[row].opcodes))
            continue;
        translation->is_of_use = true;
        if (CALLS[row].function)
            translate_call(translation, row, opcode, text);
        return;
    }
    Strings words = words_of(scratch, text);
    if (name_matches(opcode, "bra bra.*"))
        translation->is_modelled &= translation->spins;
    else if (instruction_effects(scratch, opcode) & ~(unsigned)EFFECT_ORDERS)
        translation->is_modelled = false;
    else if (words.count > 1)
        assign(translation, words.items[0], computed(translation, opcode, words));
}

// `text` follows an "@".
static IrNode *predicate_of(Translation *translation, const char *text) {
    bool is_negated = *text == '!';
    text += is_negated;
    const char *name = arena_substring(translation->body->scratch, text, strcspn(text, " \t\n;"));
    return combine(translation, is_negated ? OP_EQUAL : OP_NOT_EQUAL,
                   value_of_word(translation, name), number(translation, 0));
}

// An opcode may have constant operands in it, as in "cta_group::%2". Moves `text` past it.
static const char *read_opcode(const Translation *translation, const char **text) {
    Arena *scratch = translation->body->scratch;
    Builder opcode = {0};
    for (;;) {
        size_t length = strcspn(*text, " \t\n;[{$%");
        builder_append(scratch, &opcode, *text, length);
        *text += length;
        int index = length && (*text)[-1] == ':' ? operand_named(translation, *text) : -1;
        int64_t value;
        if (index < 0 || !cursor_integer(translation->operands.items[index], &value))
            return builder_text(&opcode);
        builder_format(scratch, &opcode, "%" PRId64, value);
        *text += strspn(*text, "%${");
        *text += strspn(*text, "0123456789");
        *text += **text == '}';
    }
}

IrNode *translate_assembly(Body *body, const char *text, Cursors operands, bool *is_assigned) {
    Translation translation = {.body = body,
                               .operands = operands,
                               .is_assigned = is_assigned,
                               .all = emit_statement(body, IR_SEQUENCE, NULL),
                               .spins = strstr(text, "_wait") && strstr(text, "bra"),
                               .is_modelled = true};
    for (const char *next; translation.is_modelled && *(next = next_instruction(text));
         text = next + strcspn(next, ";")) {
        const char *at = memchr(text, '@', (size_t)(next - text));
        translation.block = emit_statement(body, IR_SEQUENCE, NULL);
        const char *opcode = read_opcode(&translation, &next);
        translate_instruction(&translation, opcode, next);
        if (at && translation.block->operands.count)
            translation.block =
                emit_if(body, predicate_of(&translation, at + 1), translation.block, NULL);
        emit(body, translation.all, translation.block);
    }
    return translation.is_modelled && translation.is_of_use ? translation.all : NULL;
}
