package main

import (
	"encoding/xml"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestChartIsWellFormedAndToScale(t *testing.T) {
	var svg struct {
		XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
		Texts   []string `xml:"text"`
		Panels  []struct {
			Texts []string `xml:"text"`
			Bars  []struct {
				Width float64 `xml:"width,attr"`
			} `xml:"rect"`
			Whiskers []struct {
				Path string `xml:"d,attr"`
			} `xml:"path"`
		} `xml:"g"`
	}
	if err := xml.Unmarshal([]byte(chart([]outcome{example("a<b", 4)})), &svg); err != nil {
		t.Fatal(err)
	}
	if len(svg.Panels) != 2 || !slices.Contains(svg.Texts, "a<b") {
		t.Fatalf("got %+v", svg)
	}
	panel := svg.Panels[0]
	got := []any{panel.Texts, len(panel.Whiskers), panel.Whiskers[0].Path}
	for _, bar := range panel.Bars {
		got = append(got, bar.Width)
	}
	want := []any{[]string{"DAG time", "12.00 s", "6.00 s", "3.00 s"}, 1, "M96.7 4v6m0 -3H290.0m0 -3v6", 116.0, 58.0, 29.0}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestQueryChartHasAColumnForEachQuery(t *testing.T) {
	warm := pass{costing(8, 1, 1), costing(2, 1, 1)}
	q := newQueryOutcomes(queryWorkloads(1)[0], twoQueries, warm)
	q.add(jvmWarm, []pass{warm})
	q.add(tezlingWarm, []pass{{costing(1, 1, 1), costing(1, 1, 1)}})
	var svg struct {
		Texts   []string `xml:"g>text"`
		Columns []struct {
			Height float64 `xml:"height,attr"`
		} `xml:"g>rect"`
	}
	if err := xml.Unmarshal([]byte(queryChart([]*queryOutcomes{q})), &svg); err != nil {
		t.Fatal(err)
	}
	got := []any{svg.Texts, svg.Columns[0].Height, svg.Columns[1].Height}
	want := []any{[]string{"TPC-H on ORC: 5.0 times in sum", "0", "2", "4", "6", "8", "Q1", "Q2"}, 130.0, 32.5}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
