// Lowers inline assembly. The text is read as PTX, one instruction at a time. If each has a model,
// it becomes the call that C++ would make (instructions.c). Otherwise
// the whole becomes an opaque node that says what its instructions may do: the opcode is looked up
// in a table, and its modifiers add the state space and any memory ordering.
#include "cuda/lower/assembly.h"

#include "base/scan.h"
#include "base/text.h"

#include <string.h>

enum {
    UPDATES = EFFECT_READS | EFFECT_WRITES,
    NAMED_BARRIER = EFFECT_BARRIER | EFFECT_ORDERS,
};

// The row that names the longest beginning of an instruction, up to a dot, is taken.
static const struct {
    const char *opcodes;
    IrEffects effects;
} OPCODES[] = {
    {"abs activemask add addc and bfe bfi bfind bmsk brev clz cnot copysign cos createpolicy cvt "
     "cvta div dp2a dp4a elect ex2 fma fns getctarank isspacep istypep lg2 lop3 mad mad24 madc "
     "mapa "
     "match max min mma mov movmatrix mul mul24 nanosleep neg not or pmevent popc prefetch "
     "prefetchu prmt rcp redux rem rsqrt sad selp set setmaxnreg setp shf shfl shl shr sin slct "
     "sqrt sub subc szext tanh testp vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 "
     "vmad vmax vmax2 vmax4 vmin vmin2 vmin4 vote vset vset2 vset4 vshl vshr vsub vsub2 vsub4 xor "
     "applypriority bra brkpt trap txq suq wmma.mma cp.async.bulk.prefetch "
     "tcgen05.ld tcgen05.st tcgen05.wait::ld tcgen05.wait::st",
     0},
    {"ld ldu wmma.load multimem.ld_reduce", EFFECT_READS},
    {"tex tld4 suld", EFFECT_READS | EFFECT_GLOBAL},
    {"ldmatrix wgmma.mma_async", EFFECT_READS | EFFECT_SHARED},
    {"st discard tensormap wmma.store multimem.st", EFFECT_WRITES},
    {"sust sured", EFFECT_WRITES | EFFECT_GLOBAL},
    {"stmatrix", EFFECT_WRITES | EFFECT_SHARED},
    {"red multimem.red cp", UPDATES},
    {"atom", UPDATES | EFFECT_ORDERS},
    {"mbarrier cp.async.mbarrier tcgen05 clusterlaunchcontrol",
     UPDATES | EFFECT_SHARED | EFFECT_ORDERS},
    {"fence membar griddepcontrol wgmma cp.async.commit_group cp.async.wait_group "
     "cp.async.wait_all cp.async.bulk.commit_group cp.async.bulk.wait_group",
     EFFECT_ORDERS},
    {"bar barrier", NAMED_BARRIER},
};

static IrEffects opcode_effects(Arena *arena, const char *instruction) {
    char *opcode = arena_string(arena, instruction);
    for (char *dot = strchr(opcode, '\0'); dot; dot = strrchr(opcode, '.')) {
        *dot = '\0';
        for (size_t row = 0; row < COUNT_OF(OPCODES); row++)
            if (text_among(opcode, OPCODES[row].opcodes))
                return OPCODES[row].effects;
    }
    return EFFECT_UNKNOWN;
}

IrEffects instruction_effects(Arena *arena, const char *instruction) {
    IrEffects effects = opcode_effects(arena, instruction);
    if (!(effects & UPDATES))
        return effects;
    for (const char *dot = instruction; (dot = strchr(dot, '.'));) {
        dot++;
        const char *modifier = arena_substring(arena, dot, (size_t)(scan_word(dot) - dot));
        if (text_among(modifier, "local param const")) // no other thread writes to these
            return 0;
        effects |= text_equal(modifier, "shared")   ? EFFECT_SHARED
                   : text_equal(modifier, "global") ? EFFECT_GLOBAL
                   : text_among(modifier, "acquire release acq_rel relaxed volatile")
                       ? EFFECT_ORDERS
                       : 0;
    }
    return effects & (EFFECT_SHARED | EFFECT_GLOBAL) ? effects : effects | EFFECT_GENERIC;
}

const char *next_instruction(const char *text) {
    for (;;) {
        text = scan_space(text);
        size_t name = strcspn(text, ".:; \t\n");
        if (*text && strchr("{}$();", *text))
            text++;
        else if (*text == '@')
            text += strcspn(text, " \t\n;");
        else if (*text == '.')
            text += strcspn(text, ";");
        else if (text[name] == ':' && text[name + 1] != ':')
            text += name + 1;
        else
            return text;
    }
}

static IrEffects effects_of(Arena *arena, const char *text) {
    IrEffects effects = 0;
    for (; *(text = next_instruction(text)); text += strcspn(text, ";"))
        effects |=
            instruction_effects(arena, arena_substring(arena, text, strcspn(text, " \t\n;[{$")));
    return effects;
}

// Barrier 0 with no count of threads, and nothing else, is what __syncthreads compiles to.
static bool is_block_barrier(Arena *arena, const char *text) {
    Builder squeezed = {0};
    for (; *(text = scan_space(text)); text++)
        builder_append(arena, &squeezed, text, 1);
    return text_among(builder_text(&squeezed),
                      "bar.sync0; bar.cta.sync0; barrier.sync0; barrier.cta.sync0; "
                      "barrier.sync.aligned0; barrier.cta.sync.aligned0;");
}

IrNode *assembly_result(Body *body, IrType *type) {
    IrNode *value = emit_node(body, IR_OPAQUE, type, NULL, NULL);
    value->text = ""; // a node with no text stands for code that did not compile
    return value;
}

// The outputs are the operands that clang leaves unread. The first is stored from the node that
// has the text and the inputs.
IrNode *cxx_assembly(Body *body, CXCursor cursor) {
    IrUnit *unit = body->unit;
    const char *text = cursor_assembly(unit->arena, cursor);
    if (is_block_barrier(body->scratch, text))
        return ir_call(unit,
                       function_invent(body->lowering, "__syncthreads", NULL, unit->void_type),
                       body->here);
    IrNode *steps = emit_statement(body, IR_SEQUENCE, NULL);
    IrNode *instruction = emit_statement(body, IR_OPAQUE, NULL);
    instruction->text = text;
    Cursors operands = cursor_operands(body->scratch, cursor);
    bool *is_assigned = NEW_ARRAY(body->scratch, bool, operands.count + 1);
    IrNode *calls = translate_assembly(body, text, operands, is_assigned);
    instruction->effects = calls ? 0 : effects_of(body->scratch, text);
    EACH(child, &operands) {
        if (calls && is_assigned[child - operands.items])
            continue;
        Operand operand = cxx_expression(body, *child, NULL);
        IrType *type = operand_type(operand);
        if (operand.kind != OPERAND_PLACE || operand.is_read || !ir_is_scalar(type)) {
            if (!calls)
                emit(body, instruction, operand_read(body, operand));
            continue;
        }
        IrNode *value = steps->operands.count ? assembly_result(body, type) : instruction;
        value->type = type;
        emit(body, steps, ir_store(unit, operand.node, value, body->here));
    }
    if (!calls)
        return steps->operands.count ? steps : instruction;
    emit(body, calls, steps);
    return calls;
}
