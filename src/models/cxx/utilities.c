// The standard library's small wrappers (swap, pairs and tuples), its
// streams and threads, and the classes that can do no harm.
#include "base/text.h"
#include "models/cxx/cursor.h"
#include "models/cxx/objects.h"

#include <string.h>

#define TUPLES "std::pair std::tuple thrust::pair thrust::tuple Kokkos::pair"

// Whatever a type's own swap does, the two end up with each other's state.
static void swap(const Use *use) {
    Operand left = operand(use, 0);
    Operand right = operand(use, 1);
    if (!left.address.term || !right.address.term) {
        let_go(use);
    } else if (ir_is_scalar(left.type)) {
        Value kept = operand_value(use, left);
        assign(use, left, right);
        assign(use, right, operand_of(kept, left.type));
    } else {
        Term kept = temporary(use, left.type).address.term;
        memory_copy_object(use->engine, kept, left.address.term, left.type, NULL);
        memory_copy_object(use->engine, left.address.term, right.address.term, left.type, NULL);
        memory_copy_object(use->engine, right.address.term, kept, left.type, NULL);
        // std::swap destroys its own copy, which a class with no move constructor has not emptied.
        if (!use->call->self.term && has_destructor(use, left.type) && copies_bytes(use, left.type))
            destroy(use, operand_at(kept, left.type));
    }
}

static void exchange(const Use *use) {
    Operand object = operand(use, 0);
    give_object(use, ir_is_scalar(object.type) ? operand_of(operand_value(use, object), object.type)
                                               : moved(object));
    assign(use, object, operand(use, 1));
}

// This is how a constant `half` is spelled. A number that is made of other bytes stays unknown.
static void bit_cast(const Use *use) {
    Operand source = operand(use, 0);
    if (use->call->result_address.term && source.address.term)
        memory_copy_object(use->engine, use->call->result_address.term, source.address.term,
                           source.type, NULL);
    else
        let_go(use);
}

// Pairs and tuples. A tuple's members are kept in order, each aligned as in a struct.

static Operand member_slot(const Use *use, Operand tuple, size_t wanted) {
    int64_t offset = 0;
    for (size_t index = 0; template_type(tuple.type, index); index++) {
        IrType *type = template_type(tuple.type, index);
        offset = aligned_for(type, offset);
        if (index == wanted && offset + type->size <= tuple.type->size) {
            tuple.address.term = term_offset(use->terms, tuple.address.term, offset);
            tuple.type = type;
            return tuple;
        }
        offset += type->size;
    }
    return operand(use, use->count);
}

static Operand member(const Use *use, Operand tuple, size_t index) {
    Operand slot = member_slot(use, tuple, index);
    return is_reference(slot.type)
               ? (Operand){.type = slot.type->element, .address = operand_value(use, slot)}
               : slot;
}

static bool is_laid_out(const Use *use, Operand tuple) {
    size_t count = tuple.type->template_arguments.count;
    return count > 0 && member_slot(use, tuple, count - 1).address.term;
}

// Constructs or assigns each member, from the operands after `first` or from one other tuple.
static void set_members(const Use *use, Operand tuple, size_t first) {
    size_t count = tuple.type->template_arguments.count;
    Operand other = operand(use, first);
    bool is_copy = use->count == first + 1 && is_named(other.type, TUPLES) &&
                   other.type->template_arguments.count == count;
    if (!is_laid_out(use, tuple) || (is_copy && !is_laid_out(use, other)) ||
        !(is_copy || use->count == first || use->count == first + count)) {
        let_go(use);
        return;
    }
    for (size_t index = 0; index < count; index++) {
        Operand source = is_copy ? member(use, other, index) : operand(use, first + index);
        Operand slot = member_slot(use, tuple, index);
        if (is_member(use, "operator="))
            assign(use, member(use, tuple, index), source);
        else
            construct(use, slot, &source, source.type->kind != TYPE_VOID);
    }
    if (first > 0)
        give_first(use);
}

static void set_tuple(const Use *use) {
    set_members(use, operand(use, 0), 1);
}

static void make_tuple(const Use *use) {
    set_members(use, result_object(use), 0);
}

static void destroy_tuple(const Use *use) {
    for (size_t index = operand(use, 0).type->template_arguments.count; index-- > 0;)
        destroy(use, member_slot(use, operand(use, 0), index));
}

static void get(const Use *use) {
    Operand whole = operand(use, 0);
    const IrTemplateArguments *arguments = &use->call->function->template_arguments;
    Operand part = operand(use, use->count);
    if (arguments->count > 0 && !arguments->items[0].type) {
        int64_t index = arguments->items[0].value;
        part = is_named(whole.type, TUPLES) ? member(use, whole, (size_t)index)
                                            : cursor_element(use, span_of(use, whole).first,
                                                             term_constant(use->terms, index));
    }
    if (part.address.term)
        give(use, part.address, address_type(use));
    else
        let_go(use);
}

static void call_anything(const Use *use) {
    let_go(use);
    run_unseen(use);
}

static void apply(const Use *use) {
    Operand tuple = operand(use, 1);
    if (!is_named(tuple.type, TUPLES) || !is_laid_out(use, tuple)) {
        let_go(use);
        return;
    }
    size_t count = tuple.type->template_arguments.count;
    Operand *arguments = NEW_ARRAY(use->engine->arena, Operand, count);
    for (size_t index = 0; index < count; index++)
        arguments[index] = member(use, tuple, index);
    give_object(use, invoke(use, operand(use, 0), arguments, count));
}

// Streams

static void give_stream(const Use *use) {
    if (return_type(use)->kind == TYPE_POINTER)
        give_first(use);
    else
        give_opaque(use);
}

static void print(const Use *use) {
    Operand item = operand(use, 1);
    const IrType *target = item.type->kind == TYPE_POINTER ? item.type->element : NULL;
    if (target && target->kind == TYPE_INTEGER && target->size == 1)
        touch(use, operand_value(use, item), item.node, NULL, ACCESS_READ, SIDE_HOST);
    give_stream(use);
}

static void transfer_bytes(const Use *use) {
    Operand buffer = operand(use, 1);
    effect_touch(use->engine, use->call, (Argument){buffer.value, buffer.node},
                 operand(use, 2).value, is_member(use, "write") ? ACCESS_READ : ACCESS_WRITE,
                 SIDE_HOST);
    give_stream(use);
}

static void scan(const Use *use) {
    Operand item = operand(use, 1);
    if (item.address.term && ir_is_scalar(item.type))
        touch(use, item.address, item.node, size_of(use, item.type), ACCESS_WRITE, SIDE_HOST);
    else
        abandon(use, item);
    give_stream(use);
}

static void wrap_function(const Use *use) {
    Operand function = operand(use, 0);
    construct(use, unwrapped(result_object(use)), &function, 1);
}

const Model utility_models[] = {
    IN("std thrust ::"),
    {"addressof __addressof __builtin_addressof as_const move_if_noexcept", give_address, NULL},
    {"swap", swap, NULL},
    {"exchange", exchange, NULL},
    {"bit_cast", bit_cast, NULL},
    {"make_pair make_tuple tie forward_as_tuple", make_tuple, NULL},
    {"get", get, NULL},
    {"invoke", call_first, NULL},
    {"apply", apply, NULL},
    {"async call_once visit pthread_create pthread_join pthread_once pthread_cond_*", call_anything,
     NULL},
    IN("Kokkos"),
    {"make_pair", make_tuple, NULL},
    IN("cuda"),
    {"proclaim_return_type", wrap_function, NULL},
    IN("cuda::*__return_type_wrapper"),
    {"operator()", call_first, NULL},
    IN("std::* thrust::*"),
    {"swap", swap, NULL},
    IN(TUPLES),
    {"constructor operator=", set_tuple, NULL},
    {"destructor", destroy_tuple, NULL},
    IN("std::optional"),
    {"operator\\* operator-> value", give_address, NULL},
    IN("std::thread std::jthread std::future std::shared_future std::__basic_future "
       "std::packaged_task "
       "std::condition_variable* std::_Bind* "),
    {"constructor operator() join get wait*", call_anything, NULL},
    IN("std::basic_ostream std::basic_istream"),
    {"operator<<", print, NULL},
    {"operator>>", scan, NULL},
    {"read write", transfer_bytes, NULL},
    IN("std::chrono* std::allocator std::char_traits std::mutex std::lock_guard"),
    {"*", give_opaque, NULL},
    {0},
};
