// Package umbilical is a container's line to the Tez AM. Package child calls it.
//
// A container dials once, and then for each attempt calls [Client.NextTask],
// [Client.Attend] and [Session.Finish]. In between, the session's heartbeats
// carry status and events to the AM and bring back the attempt's own events.
// A container runs one attempt at a time. Before it attends one, it may
// [Client.Hold] it, and then [Client.Relinquish] it to a JVM instead.
//
// Heartbeats go out at Tez's interval, and at once when events wait to be sent
// or a reply was full. They also come faster while an attempt is young or has
// just received events, from a small budget that keeps the lasting extra load
// on the AM under a tenth.
//
// The settings are Hadoop's and Tez's own, with the same defaults:
//
//	hadoop.rpc.protection
//	ipc.client.connect.max.retries x ipc.client.connect.retry.interval
//	ipc.client.rpc-timeout.ms, ipc.ping.interval, ipc.maximum.response.length
//	tez.task.get-task.sleep.interval-ms.max, tez.task.timeout-ms
//	tez.task.am.heartbeat.interval-ms.max, .counter.interval-ms.max
//	tez.task.max-events-per-heartbeat, tez.task.max-event-backlog
//	tez.counters.*
package umbilical
