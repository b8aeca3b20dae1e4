package main

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// The chart's layout, in pixels.
const (
	margin      = 20
	namesWidth  = 130
	panelWidth  = 360
	longestBar  = 290 // leaves room for its value
	headHeight  = 78
	barPitch    = 18
	barHeight   = 14
	groupHeight = 3*barPitch + 14
	legendPitch = 130
)

const ink, tezlingColor = "#1f2328", "#1f8fd6"

var bars = []struct {
	column column
	color  string
}{{jvmFresh, "#9aa4af"}, {jvmWarm, "#e69f00"}, {tezlingFresh, tezlingColor}}

// beginChart gives a chart its own background, so that it is legible on a dark page.
func beginChart(svg *strings.Builder, width, height int, title string) {
	fmt.Fprintf(svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="%s">
<title>%s</title>
<rect width="%[1]d" height="%[2]d" rx="8" fill="#fff"/>
`, width, height, ink, title)
}

// chart draws a panel for DAG time and one for task CPU, as SVG.
func chart(outcomes []outcome) string {
	var svg strings.Builder
	width, height := 2*margin+namesWidth+2*panelWidth, headHeight+len(outcomes)*groupHeight+margin+8
	beginChart(&svg, width, height, "DAG time and task CPU on the JVM and on tezling")
	for i, bar := range bars {
		x := margin + namesWidth + i*legendPitch
		fmt.Fprintf(&svg, `<rect x="%d" y="18" width="%d" height="%[2]d" fill="%s"/><text x="%d" y="30">%s</text>`+"\n", x, barHeight, bar.color, x+barPitch+2, bar.column)
	}
	for i, o := range outcomes {
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`+"\n", margin+namesWidth-10, headHeight+i*groupHeight+barPitch+barHeight-3, html.EscapeString(o.name))
	}
	for i, m := range []metric{dagTime, taskCPU} {
		drawPanel(&svg, margin+namesWidth+i*panelWidth, m, outcomes)
	}
	fmt.Fprintf(&svg, `<text x="%d" y="%d" font-size="11">Shorter is better. Bars are medians; whiskers span the lowest and highest run.</text>`+"\n</svg>\n", margin+namesWidth, height-margin+4)
	return svg.String()
}

func drawPanel(svg *strings.Builder, left int, m metric, outcomes []outcome) {
	var highest float64
	for _, o := range outcomes {
		for _, bar := range bars {
			highest = max(highest, slices.Max(o.columns[bar.column][m]))
		}
	}
	length := func(value float64) float64 { return value / highest * longestBar }
	fmt.Fprintf(svg, `<g transform="translate(%d %d)">`+"\n"+`<text y="-14" font-size="15" font-weight="bold">%s</text>`+"\n", left, headHeight, m.name)
	for i, o := range outcomes {
		for j, bar := range bars {
			values, y := o.columns[bar.column][m], i*groupHeight+j*barPitch
			low, high := length(slices.Min(values)), length(slices.Max(values))
			fmt.Fprintf(svg, `<rect y="%d" width="%.1f" height="%d" fill="%s"/>`, y, length(median(values)), barHeight, bar.color)
			if len(values) > 1 {
				fmt.Fprintf(svg, `<path d="M%.1f %dv6m0 -3H%.1fm0 -3v6" fill="none" stroke="%s"/>`, low, y+barHeight/2-3, high, ink)
			}
			fmt.Fprintf(svg, `<text x="%.1f" y="%d" font-size="12">%s</text>`+"\n", high+5, y+barHeight-3, m.text(median(values)))
		}
	}
	svg.WriteString("</g>\n")
}
