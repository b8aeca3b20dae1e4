package io.github.tezling.conditional;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.tez.dag.api.InputDescriptor;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.dag.api.VertexLocationHint;
import org.apache.tez.runtime.api.Event;
import org.apache.tez.runtime.api.InputSpecUpdate;
import org.apache.tez.runtime.api.events.InputConfigureVertexTasksEvent;
import org.apache.tez.runtime.api.events.InputDataInformationEvent;
import org.apache.tez.runtime.api.events.InputUpdatePayloadEvent;

/** Keeps what a source's initializer says of a vertex's tasks, until it is known whether they run. */
final class Splits {
  private String input;
  private InputConfigureVertexTasksEvent tasks;

  /** Returns the splits, one for each task. */
  synchronized List<InputDataInformationEvent> take(String name, InputDescriptor descriptor, List<Event> events) {
    List<InputDataInformationEvent> splits = new ArrayList<>();
    for (Event event : events) {
      if (event instanceof InputConfigureVertexTasksEvent) {
        if (input != null) {
          throw new IllegalArgumentException("the sources " + input + " and " + name + " both decide one vertex's parallelism");
        }
        input = name;
        tasks = (InputConfigureVertexTasksEvent) event;
      } else if (event instanceof InputUpdatePayloadEvent) {
        descriptor.setUserPayload(UserPayload.create(((InputUpdatePayloadEvent) event).getUserPayload()));
      } else if (event instanceof InputDataInformationEvent) {
        InputDataInformationEvent split = (InputDataInformationEvent) event;
        split.setTargetIndex(split.getSourceIndex());
        splits.add(split);
      }
    }
    return splits;
  }

  /** Returns -1 until an initializer has counted them. */
  synchronized int count() {
    return tasks == null ? -1 : tasks.getNumTasks();
  }

  synchronized VertexLocationHint locations() {
    return tasks == null ? null : tasks.getLocationHint();
  }

  synchronized Map<String, InputSpecUpdate> specs() {
    if (tasks == null) {
      return null;
    }
    InputSpecUpdate spec = tasks.getInputSpecUpdate();
    if (spec == null || count() == 0) { // a control task runs even without a split
      spec = InputSpecUpdate.createAllTaskInputSpecUpdate(Math.min(count(), 1));
    }
    return Collections.singletonMap(input, spec);
  }
}
