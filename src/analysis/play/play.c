// Plays a script. The threads that are furthest behind always go next, and a thread stops where a
// barrier stops it. That is one order in which the kernel can really run, so a standstill in it is
// a hang, and two accesses that no barrier has ordered in it are a race.
#include "analysis/play/play.h"

#include <sys/param.h>

void cut_thread(Play *play, int thread, const char *reason) {
    play->actors[thread].state = ACTOR_CUT;
    if (play->cut)
        return;
    play->cut = step_at(play, play->actors[thread].position);
    play->cut_reason = reason;
}

void wake_all(Play *play) {
    for (int thread = 0; thread < play->threads; thread++)
        if (play->actors[thread].state == ACTOR_BLOCKED)
            play->actors[thread].state = ACTOR_READY;
}

static bool same_place(const Step *left, const Step *right) {
    return left == right ||
           (left && right && left->site.location.file == right->site.location.file &&
            left->site.location.offset == right->site.location.offset);
}

// What follows a barrier that was never ready is not worth telling.
static bool is_told(const Fault *earlier, const Fault *fault) {
    if (earlier->kind != fault->kind)
        return earlier->kind == FAULT_UNREADY || earlier->kind == FAULT_MIXED_COUNTS ||
               earlier->kind == FAULT_NO_SUCH_BLOCK;
    return fault->kind != FAULT_RACE || earlier->region == fault->region ||
           (same_place(earlier->wait, fault->wait) && earlier->steps[0] && fault->steps[0] &&
            earlier->steps[0]->access_kind == fault->steps[0]->access_kind);
}

void add_fault(Play *play, Fault fault, const Touch *first, Touch second, int64_t address) {
    const Actor *actor = &play->actors[second.thread];
    const Placement *placement = placement_at(play, address);
    fault.steps[0] = first ? step_at(play, first->position) : NULL;
    fault.steps[1] = step_at(play, second.position);
    fault.region = placement ? placement->region : NULL;
    fault.wait = actor->last_wait;
    fault.is_certain = play->faults->is_exact && !play->has_guessed;
    EACH(earlier, &play->faults->list)
        if (is_told(earlier, &fault))
            return;
    fault.threads[0] = thread_numbered(play, first ? first->thread : 0);
    fault.threads[1] = thread_numbered(play, second.thread);
    if (placement) {
        fault.offset = (address & ((1 << BLOCK_WINDOW_BITS) - 1)) - placement->start;
        fault.block = address >> BLOCK_WINDOW_BITS;
    }
    if (actor->gate)
        fault.phase = actor->gate->phase;
    PUSH(play->engine->arena, &play->faults->list, fault);
}

// Moves a thread from a position to the first step that it may take.
static void move_to(Play *play, int thread, uint32_t position) {
    Actor *actor = &play->actors[thread];
    size_t count = play->script->steps.count;
    while (position < count && !guard_in(play, position, thread))
        position++;
    play->work += 1 + position - actor->position;
    actor->position = position;
    actor->state = position < count ? ACTOR_READY : ACTOR_DONE;
}

static void meet_in_warp(Play *play, int thread) {
    uint32_t position = play->actors[thread].position;
    int rank = thread % play->block_threads, first = thread - (rank % WARP_SIZE);
    int end = MIN(first + WARP_SIZE, thread - rank + play->block_threads);
    Knowledge all = play->actors[thread].seen;
    for (int lane = first; lane < end; lane++) {
        const Actor *other = &play->actors[lane];
        if (other->position < position && guard_in(play, position, lane) == 1) {
            play->actors[thread].state = ACTOR_BLOCKED;
            return;
        }
        all = other->position == position ? knowledge_join(play, all, other->seen) : all;
    }
    for (int lane = first; lane < end; lane++) {
        Actor *other = &play->actors[lane];
        if (other->position != position)
            continue;
        other->seen = all;
        other->warp_position = position;
        move_to(play, lane, position + 1);
    }
}

// A step's operands, in every thread.
typedef struct {
    Values address, barrier, amount, blocks;
} Operands;

static int64_t in_block(int64_t address, int64_t block) {
    return address == NO_VALUE || block < 0
               ? address
               : (address & ((1 << BLOCK_WINDOW_BITS) - 1)) | (block << BLOCK_WINDOW_BITS);
}

// `block` is where a multicast does it, or else -1.
static bool perform_in(Play *play, int thread, const Step *step, const Operands *operands,
                       int64_t block) {
    int64_t barrier = in_block(value_in(operands->barrier, thread), block);
    int64_t amount = value_in(operands->amount, thread);
    if (step->kind == STEP_ACCESS)
        return perform_access(play, thread, in_block(value_in(operands->address, thread), block),
                              amount, barrier);
    if (step->kind == STEP_BEGIN_RESULT || step->kind == STEP_USE_RESULT)
        pass_result(play, thread);
    else if (step->kind == STEP_COMMIT)
        commit_group(play, thread, step->queue);
    else if (step->kind == STEP_WAIT_GROUPS)
        wait_for_groups(play, thread, step->queue, MAX(amount, 0));
    else
        return pass_gate(play, thread, barrier, amount);
    return true;
}

// A multicast may not stop half way, so all its barriers must be ready first.
static bool perform(Play *play, int thread, const Step *step, const Operands *operands) {
    if (!step->blocks)
        return perform_in(play, thread, step, operands, -1);
    int64_t mask = value_in(operands->blocks, thread);
    if (mask == NO_VALUE) {
        cut_thread(play, thread, "it is not known which blocks this goes to");
        return false;
    }
    for (int is_ready = 0; is_ready < 2; is_ready++)
        for (int block = 0; block < MAX_SCRIPTED_BLOCKS; block++)
            if ((mask >> block & 1) &&
                !(is_ready ? perform_in(play, thread, step, operands, block)
                           : usable_mbarrier(
                                 play, thread,
                                 in_block(value_in(operands->barrier, thread), block)) != NULL))
                return false;
    return true;
}

static void take_step(Play *play, int thread, const Operands *operands) {
    uint32_t position = play->actors[thread].position;
    const Step *step = step_at(play, position);
    bool is_decided = guard_in(play, position, thread) != NO_VALUE;
    if (step->kind == STEP_WARP) {
        meet_in_warp(play, thread);
    } else if (!is_decided && step->kind < STEP_COMMIT && !step->counts_bytes) {
        play->skipped = play->skipped || step->kind == STEP_TRAP ? play->skipped : step;
        move_to(play, thread, position + 1);
    } else if (step->kind == STEP_CUT || step->kind == STEP_TRAP || !is_decided) {
        cut_thread(play, thread,
                   step->reason ? step->reason
                   : is_decided ? "the sizes that were tried fail a check"
                                : "data decides which threads get here");
    } else if (perform(play, thread, step, operands)) {
        move_to(play, thread, position + 1);
    }
}

// False if no thread can move.
static bool take_earliest_step(Play *play) {
    uint32_t position = UINT32_MAX;
    for (int thread = 0; thread < play->threads; thread++)
        if (play->actors[thread].state == ACTOR_READY)
            position = MIN(position, play->actors[thread].position);
    play->work += play->threads / 4;
    if (position == UINT32_MAX)
        return false;
    const Step *step = step_at(play, position);
    Operands operands = {values_of(play, step->address), values_of(play, step->barrier),
                         values_of(play, step->amount), values_of(play, step->blocks)};
    for (int thread = 0; thread < play->threads; thread++)
        if (play->actors[thread].state == ACTOR_READY && play->actors[thread].position == position)
            take_step(play, thread, &operands);
    return true;
}

static bool has_ready_thread(const Play *play) {
    for (int thread = 0; thread < play->threads; thread++)
        if (play->actors[thread].state == ACTOR_READY)
            return true;
    return false;
}

static void play_to_the_end(Play *play) {
    while (play->work < PLAY_WORK) {
        if (take_earliest_step(play))
            continue;
        release_for_exits(play);
        if (has_ready_thread(play) || settle_a_gate(play))
            continue;
        if (!play->cut)
            explain_standstill(play);
        check_exits(play);
        return;
    }
}

static void record_omissions(const Play *play, const Launch *launch) {
    const Engine *engine = play->engine;
    const Script *script = play->script;
    Site kernel = {.function = launch->kernel};
    if (play->cut)
        record_gap(engine, GAP_PRECISION, play->cut->site, NULL,
                   "barriers and asynchronous operations are checked only up to here, since %s",
                   play->cut_reason);
    else if (play->work >= PLAY_WORK)
        record_gap(engine, GAP_PRECISION, kernel, NULL,
                   "only its first barriers and asynchronous operations are checked");
    else if (!play->faults->is_exact)
        record_gap(engine, GAP_PRECISION, kernel, NULL,
                   "its barriers and asynchronous operations are checked for one set of sizes");
    if (play->skipped || script->skipped)
        record_gap(engine, GAP_PRECISION, play->skipped ? play->skipped->site : *script->skipped,
                   NULL, "not all of these accesses are held against the kernel's barriers");
}

static void play_script(const Engine *engine, const Launch *launch, const Script *script,
                        Faults *faults) {
    Term const *cluster = script->launch->cluster;
    Play play = {.engine = engine,
                 .arena = arena_create(),
                 .script = script,
                 .faults = faults,
                 .block_threads = (int)thread_count(engine, script->launch)->value,
                 .blocks = (int)(cluster[0]->value * cluster[1]->value * cluster[2]->value)};
    play.threads = play.blocks * play.block_threads;
    play.width = (2 * (size_t)play.threads) + MAX_SCRIPTED_BARRIERS;
    play.actors = NEW_ARRAY(play.arena, Actor, play.threads);
    faults->is_exact = !script->has_guessed_shape && !script->sample.count;
    faults->sample = &script->sample;
    faults->has_cluster = play.blocks > 1;
    values_begin(&play);
    Knowledge nothing = knowledge_create(&play);
    for (int thread = 0; thread < play.threads; thread++) {
        play.actors[thread].seen = nothing;
        move_to(&play, thread, 0);
    }
    play_to_the_end(&play);
    if (script->has_exact_sync || launch->run->has_fragments)
        record_omissions(&play, launch);
    arena_destroy(play.arena);
}

const Faults *kernel_faults(const Engine *engine, const Launch *launch) {
    static const char key = 0;
    static const Faults none = {0};
    if (!launch->run || !launch->run->script || launch->is_repeat || is_imported_launch(launch))
        return &none;
    Faults **faults = run_attachment(engine, launch, &key, sizeof *faults);
    if (!*faults) {
        *faults = NEW(engine->arena, Faults);
        for (const Script *script = launch->run->script; script && !(*faults)->list.count;
             script = script->second)
            play_script(engine, launch, script, *faults);
    }
    return *faults;
}
