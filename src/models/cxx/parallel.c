// The intrinsics that launch a library's parallel loops and teams. bodies/parallel.h declares them.
// Each iteration of a loop is a block of one thread, so that its index is free and any two may run
// at once.
#include "models/cxx/functors.h"
#include "models/cxx/lists.h"
#include "models/cxx/objects.h"

enum {
    GRID_AXES = 3
};

// The operands of the intrinsics that take a function object.
enum {
    OPERAND_FIRST_LIST,
    OPERAND_SECOND_LIST,
    OPERAND_ACCUMULATES,
    OPERAND_BODY,
    OPERAND_GIVEN,
};

static Offer offer_of(const Use *use, int64_t index_count) {
    return (Offer){.index_count = index_count > 0 ? (size_t)index_count : 0,
                   .accumulates = term_is(integer_operand(use, OPERAND_ACCUMULATES), 1),
                   .given = operand(use, OPERAND_GIVEN)};
}

static void call_body(const Use *use) {
    Engine *engine = use->engine;
    TermList indices = {0};
    for (size_t which = OPERAND_FIRST_LIST; which <= OPERAND_SECOND_LIST; which++) {
        Term list = integer_operand(use, which);
        for (int64_t index = 0; index < list_length(list); index++)
            PUSH(engine->arena, &indices, list_item(engine, list, index));
    }
    Offer offer = offer_of(use, (int64_t)indices.count);
    offer.indices = indices.items;
    IrFunction *method = functor_choose(use, operand(use, OPERAND_BODY), &offer);
    if (method)
        functor_call(use, operand(use, OPERAND_BODY), method, &offer);
}

typedef struct {
    const char *model; // whose `run` each thread calls
    bool names_axes;
    Term shape;
    int64_t rank;
    int64_t parallel[GRID_AXES]; // the axes of the shape that are those of the grid
    int parallel_count;
} Loop;

// The thread keeps its own index along each parallel axis, and loops over the others.
static void run_iterations(const Use *use, Operand functor, void *context) {
    const Loop *loop = context;
    Engine *engine = use->engine;
    TermList items = {0};
    int next = 0;
    for (int64_t index = 0; index < loop->rank; index++) {
        Axis axis = shape_axis(engine, loop->shape, index);
        if (next < loop->parallel_count && loop->parallel[next] == index) {
            Term steps =
                term_multiply(use->terms, engine->launch->block_index[next++], axis.stride);
            axis = (Axis){term_add(use->terms, axis.first, steps), engine->one, axis.stride};
        }
        PUSH(engine->arena, &items, axis.first);
        PUSH(engine->arena, &items, axis.count);
        PUSH(engine->arena, &items, axis.stride);
    }
    Term shape = list_make(engine, items.items, items.count);
    VECTOR(Operand) operands = {0};
    PUSH(engine->arena, &operands, operand_of(value_of(shape), engine->unit->long_type));
    PUSH(engine->arena, &operands, operand(use, OPERAND_ACCUMULATES));
    PUSH(engine->arena, &operands, functor);
    for (size_t index = OPERAND_GIVEN; index < use->count; index++) {
        Operand other = operand(use, index);
        PUSH(engine->arena, &operands,
             is_users_functor(engine->unit, other.type) ? private_copy(use, other) : other);
    }
    Use inner = *use;
    inner.operands = operands.items;
    inner.count = operands.count;
    run_body(&inner, engine->unit->find_model(engine->unit, loop->model, "run"));
}

static void record_unchecked(const Use *use, const char *what) {
    record_gap(use->engine, GAP_UNKNOWN, use->call->site, NULL, "%s of '%s' are not checked", what,
               use->call->function->name);
}

static void leave_unchecked(const Use *use) {
    record_unchecked(use, literal_operand(use));
}

static IrLoop describe_axis(const IrFunction *method, int64_t index, Axis axis) {
    const IrVariable *parameter = method ? functor_index_parameter(method, (size_t)index) : NULL;
    bool is_exact = term_is_constant(axis.first) && term_is_constant(axis.stride);
    return (IrLoop){parameter && *parameter->name ? parameter->name : "index",
                    is_exact ? axis.first->value : 0, is_exact ? axis.stride->value : 0};
}

static void launch_iterations(const Use *use, Loop loop) {
    Engine *engine = use->engine;
    loop.shape = integer_operand(use, OPERAND_FIRST_LIST);
    loop.rank = list_length(loop.shape) / ITEMS_PER_AXIS;
    Term mask = integer_operand(use, OPERAND_SECOND_LIST);
    Offer offer = offer_of(use, loop.rank);
    IrFunction *method = functor_choose(use, operand(use, OPERAND_BODY), &offer);
    if (!method)
        return;
    IrLoop *loops = NEW_ARRAY(engine->unit->arena, IrLoop, GRID_AXES);
    Launch launch = {.kernel = &(IrFunction){.loops = loops}, .is_queued = true};
    for (int64_t index = 0; index < loop.rank; index++) {
        Axis axis = shape_axis(engine, loop.shape, index);
        if (state_range(engine, axis.count).high <= 0)
            return;
        if (!term_is_constant(mask) || !((uint64_t)mask->value >> index & 1))
            continue;
        if (loop.parallel_count == GRID_AXES) {
            record_unchecked(use, "races along more than three axes");
            break;
        }
        loops[loop.parallel_count] = describe_axis(loop.names_axes ? method : NULL, index, axis);
        launch.grid[loop.parallel_count] = value_of(axis.count);
        loop.parallel[loop.parallel_count++] = index;
    }
    functor_launch(use, operand(use, OPERAND_BODY), method, launch, run_iterations, &loop);
}

static void launch_loop(const Use *use) {
    launch_iterations(use, (Loop){.model = "__cudalint::loops", .names_axes = true});
}

// After the model's name, its operands lie where those of launch_loop do.
static void launch_nest(const Use *use) {
    Use inner = *use;
    inner.operands++;
    inner.count--;
    for (size_t index = OPERAND_GIVEN; index < inner.count; index++)
        if (is_users_functor(use->engine->unit, operand(&inner, index).type))
            functor_place_object(use, operand(&inner, index));
    bool names_axes = term_is(integer_operand(&inner, OPERAND_ACCUMULATES), 1);
    launch_iterations(&inner, (Loop){.model = literal_operand(use), .names_axes = names_axes});
}

static void run_team_member(const Use *use, Operand functor, void *method) {
    Offer offer = offer_of(use, 0);
    functor_call(use, functor, method, &offer);
}

static void launch_teams(const Use *use) {
    Engine *engine = use->engine;
    Offer offer = offer_of(use, 0);
    IrFunction *method = functor_choose(use, operand(use, OPERAND_BODY), &offer);
    Launch launch = {.is_queued = true};
    for (int axis = 0; axis < GRID_AXES; axis++) {
        launch.grid[axis].term = list_item(engine, integer_operand(use, OPERAND_FIRST_LIST), axis);
        Term threads = list_item(engine, integer_operand(use, OPERAND_SECOND_LIST), axis);
        launch.block[axis].term =
            term_is(threads, 0) ? term_unknown(engine, (Range){1, MAX_BLOCK_THREADS}, "team size")
                                : threads;
    }
    if (method)
        functor_launch(use, operand(use, OPERAND_BODY), method, launch, run_team_member, method);
}

static void give_builtin(const Use *use) {
    const Launch *launch = use->engine->launch;
    Term which = integer_operand(use, 0);
    if (!launch || launch->is_supposed || !term_is_constant(which) ||
        (uint64_t)which->value >= BUILTIN_COUNT) {
        give_term(use, term_unknown(use->engine, (Range){0, INT32_MAX}, NULL));
        return;
    }
    int64_t axis = which->value % GRID_AXES;
    const Term terms[] = {launch->thread[axis], launch->block_index[axis], launch->block[axis].term,
                          launch->grid[axis].term};
    give_term(use, terms[which->value / GRID_AXES]);
}

static void test_side(const Use *use) {
    give_number(use, use->engine->launch != NULL);
}

static void pass_barrier(const Use *use) {
    engine_barrier(use->engine, SCOPE_BLOCK, use->call);
}

const Model parallel_models[] = {
    IN("__cudalint"),
    {"call_body", call_body, NULL},
    {"launch_loop", launch_loop, NULL},
    {"launch_nest", launch_nest, NULL},
    {"leave_unchecked", leave_unchecked, NULL},
    {"launch_teams", launch_teams, NULL},
    {"builtin", give_builtin, NULL},
    {"is_on_device", test_side, NULL},
    {"barrier", pass_barrier, NULL},
    {0},
};
