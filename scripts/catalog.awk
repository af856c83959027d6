# Prints one RULE(...) row for each rule page named on the command line; see rules/catalog.h.
# A page with no "Runs in: report" line has a C file beside it, and also gets a CHECK(...) row.
function quoted(text) {
    gsub(/[\\"?]/, "\\\\&", text)
    return "\"" text "\""
}

function flush(identifier) {
    if (name == "")
        return
    identifier = name
    gsub(/-/, "_", identifier)
    printf "#ifdef RULE\nRULE(%s, %s, %s, %s, SEVERITY_%s, %s, %s, %s,\n%s)\n#endif\n",
        identifier, quoted(name), quoted(category), quoted(summary), toupper(severity), on,
        at_notes, quoted(symptoms), page
    if (checked)
        printf "#ifdef CHECK\nCHECK(%s, %s)\n#endif\n", identifier, quoted(name)
}

FNR == 1 {
    flush()
    category = parts[split(FILENAME, parts, "/") - 1]
    name = $2
    summary = page = symptoms = severity = ""
    on = at_notes = "true"
    checked = 1
    paragraph = 0
}
{ page = page quoted($0) "\"\\n\"\n" }
NF == 0 { paragraph++ }
paragraph == 1 && NF { summary = summary (summary == "" ? "" : " ") $0 }
paragraph == 2 && /^- Severity: / { severity = $3 }
paragraph == 2 && /^- Default: off/ { on = "false" }
paragraph == 2 && /^- Runs in: report/ { checked = 0 }
paragraph == 2 && /^- Symptom: / { symptoms = substr($0, 12); gsub(/,/, "", symptoms) }
paragraph == 2 && /^- Shows at: the finding/ { at_notes = "false" }
END { flush() }
