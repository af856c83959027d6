// An entry is the name of a list of inputs, followed by an encoded result.
#include "project/result_cache.h"

#include "base/path.h"
#include "cuda/frontend.h"
#include "rules/catalog.h"

#include <string.h>

#define KIND "result"
#define DIGEST_VALUE(digest, value) digest_bytes(digest, &(value), sizeof(value))

enum {
    SAVES_PER_TRIM = 64, // results are small, and trimming reads the whole folder
};

ResultCache result_cache_open(Arena *arena, const Settings *settings) {
    ResultCache cache = {.overlays = settings->overlays};
    bool are_saved = true; // a file that only an editor has may hide a header
    EACH(overlay, &settings->overlays)
        are_saved &= path_is_file(overlay->path);
    if (!settings->dump_ir && are_saved &&
        store_open(arena, settings->cache_folder, &cache.inputs.store))
        cache.run = digest_text(digest_file("/proc/self/exe"), cuda_environment(arena));
    return cache;
}

static Digest digest_strings(Digest digest, const Strings *strings) {
    EACH(string, strings)
        digest = digest_text(digest, *string);
    return digest_text(digest, NULL);
}

// A folder counts by where its links lead now.
static Digest digest_folders(Digest digest, const Strings *folders) {
    Arena *scratch = arena_create();
    EACH(folder, folders)
        digest = digest_text(digest, path_resolve(scratch, "/", *folder));
    arena_destroy(scratch);
    return digest_text(digest, NULL);
}

static Digest digest_build(Digest digest, const Build *build) {
    digest = digest_strings(digest, &build->flags);
    digest = digest_folders(digest, &build->includes);
    digest = digest_folders(digest, &build->system_includes);
    digest = digest_strings(digest, &build->forced_includes);
    digest = digest_strings(digest, &build->macros);
    digest = digest_text(digest, build->standard);
    EACH(target, &build->architectures) {
        int facts[] = {target->capability, target->machine_code, target->ptx, target->specific};
        digest = DIGEST_VALUE(digest, facts);
    }
    int facts[] = {build->complete, build->optimization, build->extended_lambda,
                   build->relaxed_constexpr, build->per_thread_stream};
    return DIGEST_VALUE(digest, facts);
}

static Digest digest_analysis(Digest digest, const AnalysisOptions *analysis) {
    digest = digest_bytes(digest, analysis->enabled, analysis->enabled ? catalog_count : 0);
    EACH(model, &analysis->models)
        digest = digest_text(digest_text(digest, model->name), model->effects);
    digest = digest_text(digest, analysis->without_heuristic);
    EACH(size, &analysis->largest.sizes)
        digest = DIGEST_VALUE(digest_text(digest, size->name), size->most);
    int64_t facts[] = {analysis->gpu, analysis->hmm, analysis->largest.memory_bytes,
                       analysis->largest.elements};
    return DIGEST_VALUE(digest, facts);
}

Digest result_cache_job_digest(const Job *job) {
    Digest digest = digest_text(digest_text(0, job->path), job->toolkit);
    digest = digest_build(DIGEST_VALUE(digest, job->language), &job->build);
    digest = digest_strings(digest, &job->model_files);
    int stage[] = {job->is_linked, job->library_bodies};
    return DIGEST_VALUE(digest, stage);
}

Digest result_cache_key(const ResultCache *cache, const Job *job, const AnalysisOptions *analysis) {
    // A Fortran file has no headers to wait for, and may depend on any other file of the run.
    if (!cache->run || job->language == LANGUAGE_FORTRAN ||
        (job->overlays.count && !job->is_linked))
        return 0;
    Digest digest = DIGEST_VALUE(result_cache_job_digest(job), cache->run);
    return (job->is_linked ? digest : digest_analysis(digest, analysis)) | 1;
}

Digest result_cache_part_key(const ResultCache *cache, Digest part,
                             const AnalysisOptions *analysis) {
    return cache->run ? digest_analysis(DIGEST_VALUE(cache->run, part), analysis) | 1 : 0;
}

// Whether an editor has changes to one of the result's sources, which the cache does not see.
static bool rests_on_unsaved_text(Arena *arena, const Overlays *overlays, const Result *result) {
    Bytes saved;
    EACH(source, &result->sources)
        EACH(overlay, overlays)
            if (text_equal(overlay->path, source->path) &&
                (!file_read(arena, source->path, &saved) ||
                 stamp_hash(saved) != stamp_hash(overlay->text)))
                return true;
    return false;
}

bool result_cache_find(ResultCache *cache, Digest key, Arena *arena, Result *result) {
    Store store = {arena_create(), cache->inputs.store.folder};
    Bytes entry;
    bool found =
        key && store_read(&store, key, KIND, &entry) &&
        inputs_check(&cache->inputs, *(const Digest *)entry.data) != INPUTS_CHANGED &&
        result_decode(arena, (Bytes){entry.data + sizeof(Digest), entry.size - sizeof(Digest)},
                      result) &&
        !rests_on_unsaved_text(store.arena, &cache->overlays, result);
    arena_destroy(store.arena);
    return found;
}

void result_cache_save(Arena *arena, const Settings *settings, Digest key, const Result *result,
                       int64_t started) {
    Inputs inputs = {0};
    if (!key || result->status == STATUS_FAILED ||
        rests_on_unsaved_text(arena, &settings->overlays, result) ||
        !store_open(arena, settings->cache_folder, &inputs.store))
        return;
    Digest list = inputs_save(&inputs, &result->inputs, started);
    if (!list)
        return;
    Result kept = *result;
    kept.cost = (Cost){0};
    Builder encoded = result_encode(arena, &kept);
    Builder entry = {0};
    builder_append(arena, &entry, (const char *)&list, sizeof list);
    builder_append(arena, &entry, encoded.items, encoded.count);
    store_write(&inputs.store, key, KIND, entry.items, entry.count);
    if (((list ^ key) >> 2) % SAVES_PER_TRIM == 0)
        store_trim(&inputs.store, STORE_LIMIT);
}
