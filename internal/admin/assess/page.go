package assess

import (
	"fmt"
	"html"
	"strings"
)

// The policy keeps the page from loading or running anything.
const pageHead = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>What tezling would run in Go</title>
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { padding: .4rem .6rem; border-bottom: 1px solid #8884; text-align: left; vertical-align: top; overflow-wrap: anywhere }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
svg { width: 16rem; height: 1rem; background: #8883 }
pre { white-space: pre-wrap }
summary { font-size: .85rem; opacity: .75 }
</style>
<h1>What tezling would run in Go</h1>
`

const (
	nativeColour, obstacleColour, aloneColour = "#2a7ab9", "#f0b27a", "#c0560b"

	totalRow = `<tr><th>%s<td><svg role="img" aria-label="%.0[3]f%%">%[2]s</svg><td class="number">%.0[3]f%%<td class="number">%s` + "\n"
	causeRow = `<tr><td>%s<details><summary>Costliest query</summary><pre>%s</pre></details>` +
		`<td><svg role="img" aria-label="%.0[4]f%%">%[3]s</svg><td class="number">%.0[4]f%%<td class="number">%s<td class="number">%s<td class="number">%d` + "\n"
)

func bar(share float64, colour string) string {
	return fmt.Sprintf(`<rect width="%.2f%%" height="100%%" fill="%s"/>`, share, colour)
}

// Page returns the report as HTML that needs no other file. It does without html/template, which would
// enlarge every container's binary, so each text from a record must be escaped here.
func (r *Report) Page() string {
	var page strings.Builder
	fmt.Fprintf(&page, "%s<p>%s</p>\n<table>\n", pageHead, r.period())
	for _, t := range r.totals() {
		fmt.Fprintf(&page, totalRow, t.name, bar(t.percent, nativeColour), t.percent, t.amounts)
	}
	page.WriteString("</table>\n<p>Queries and CPU count only if all their vertices would run in Go. The others gain less, or nothing.</p>\n")
	if len(r.Obstacles) == 0 {
		return page.String()
	}
	fmt.Fprintf(&page, "<h2>Obstacles</h2>\n<p>%s It is the darker part of a bar.</p>\n<table>\n", html.EscapeString(legend))
	page.WriteString(`<tr><th>Obstacle<th colspan="2">Share of all task CPU<th class="number">CPU<th class="number">Alone<th class="number">Queries` + "\n")
	for _, o := range r.Obstacles {
		share := percent(o.CPU, r.CPU.All)
		bars := bar(share, obstacleColour) + bar(percent(o.AloneCPU, r.CPU.All), aloneColour)
		example := strings.TrimSpace(o.ExampleID + "\n" + o.ExampleText)
		fmt.Fprintf(&page, causeRow, html.EscapeString(o.Reason), html.EscapeString(example), bars, share, duration(o.CPU), duration(o.AloneCPU), o.Queries)
	}
	return page.String() + "</table>\n"
}
