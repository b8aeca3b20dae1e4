// Package hivepb holds the plan that the hook in java/hive exports for each vertex of a query. It
// travels in protobuf's text format, whose parser refuses a field that it does not know. So a field's
// name must keep its meaning, and a hook that says more than a binary understands causes a hand-over.
package hivepb
