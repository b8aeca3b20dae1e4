package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// The layout of the chart by query, in pixels.
const (
	plotLeft, plotWidth, plotHeight = margin + 30, 820, 130
	plotPitch                       = plotHeight + 76
)

// queryChart draws a panel for each set, with a column for each query: warm Hive's task CPU divided by tezling's.
func queryChart(sets []*queryOutcomes) string {
	var svg strings.Builder
	beginChart(&svg, plotLeft+plotWidth+margin, len(sets)*plotPitch+2*margin, "Task CPU of warm Hive divided by tezling's, by query")
	for i, q := range sets {
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)">`+"\n", plotLeft, margin+30+i*plotPitch)
		drawQueries(&svg, q)
		svg.WriteString("</g>\n")
	}
	fmt.Fprintf(&svg, `<text x="%d" y="%d" font-size="11">Task CPU of warm Hive divided by tezling's, by query. Taller is better.</text>`+"\n</svg>\n",
		plotLeft, len(sets)*plotPitch+margin+4)
	return svg.String()
}

func drawQueries(svg *strings.Builder, q *queryOutcomes) {
	const gridLines = 4
	var highest float64
	for _, o := range q.each {
		highest = max(highest, o.ratio(taskCPU, jvmWarm, tezlingWarm))
	}
	step := math.Ceil(highest / gridLines)
	height := func(value float64) float64 { return value / (step * gridLines) * plotHeight }
	fmt.Fprintf(svg, `<text y="-14" font-size="15" font-weight="bold">%s: %s times in sum</text>`+"\n",
		html.EscapeString(q.sql.describe()), ratio(q.total.ratio(taskCPU, jvmWarm, tezlingWarm)))
	for line := range gridLines + 1 {
		value := float64(line) * step
		fmt.Fprintf(svg, `<path d="M0 %.1fH%d" stroke="#d0d7de"/><text x="-6" y="%.1[1]f" dy="4" font-size="11" text-anchor="end">%[3]g</text>`+"\n",
			plotHeight-height(value), plotWidth, value)
	}
	pitch := float64(plotWidth) / float64(len(q.each))
	for i, o := range q.each {
		x, tall := float64(i)*pitch, height(o.ratio(taskCPU, jvmWarm, tezlingWarm))
		fmt.Fprintf(svg, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`, x+pitch/8, plotHeight-tall, pitch*3/4, tall, tezlingColor)
		fmt.Fprintf(svg, `<text transform="translate(%.1f %d) rotate(-90)" dy="3" font-size="%.0f" text-anchor="end">%s</text>`+"\n",
			x+pitch/2, plotHeight+4, min(pitch, 11), html.EscapeString(o.name))
	}
}
