package io.github.tezling.conditional;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.tez.common.ReflectionUtils;
import org.apache.tez.runtime.api.TaskAttemptIdentifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one decision of a group, shared by the managers of its vertices. Stock outputs report their sizes to their
 * consumer alone, and Tez gives managers no way to talk, so they meet here, in the AM's memory.
 *
 * <p>Nothing here calls into Tez, which may hold a vertex's lock while it waits for this object's.
 */
final class Decision {
  private static final Logger LOG = LoggerFactory.getLogger(Decision.class);
  private static final int LATE_ANSWER_MILLIS = 5000;
  private static final int POLL_MILLIS = 20;
  /** By record. An entry lasts while the AM holds the DAG's managers. */
  private static final Map<String, WeakReference<Decision>> LIVE = new WeakHashMap<>();

  final Map<String, GroupManager> managers = new ConcurrentHashMap<>();
  private final Spec spec;
  private final boolean firstAM;
  private final Map<String, Tally> tallies = new LinkedHashMap<>();
  private ChoiceFile file;
  private Chooser chooser;
  private Choice choice;
  private boolean failed;

  private Decision(Spec spec, boolean firstAM) {
    this.spec = spec;
    this.firstAM = firstAM;
    spec.meters.keySet().forEach(upstream -> tallies.put(upstream, new Tally()));
  }

  static Decision join(Spec spec, String vertex, GroupManager manager, boolean firstAM) {
    synchronized (LIVE) {
      WeakReference<Decision> known = LIVE.get(spec.record);
      Decision decision = known == null ? null : known.get();
      if (decision == null || decision.managers.containsKey(vertex)) { // then it is an earlier DAG's
        decision = new Decision(spec, firstAM);
        LIVE.remove(spec.record); // put would keep the old key
        LIVE.put(spec.record, new WeakReference<>(decision));
      }
      decision.managers.put(vertex, manager);
      return decision;
    }
  }

  /** Returns null until the choice is recorded. */
  synchronized Choice choice() {
    return choice;
  }

  synchronized Map<String, Figures> figures() {
    Map<String, Figures> figures = new LinkedHashMap<>();
    tallies.forEach((upstream, tally) -> figures.put(upstream, tally.figures()));
    return figures;
  }

  synchronized boolean isMeasured() {
    return tallies.values().stream().allMatch(tally -> tally.figures().complete);
  }

  synchronized void count(String upstream, int tasks, TaskAttemptIdentifier attempt, long bytes, long records) {
    tallies.get(upstream).expect(tasks);
    tallies.get(upstream).count(attempt, bytes, records);
  }

  synchronized void upstreamSucceeded(String upstream, int tasks, long bytes, long records) {
    tallies.get(upstream).succeed(tasks, bytes, records);
  }

  /** Takes an earlier AM's choice, or makes a virtual control vertex's if that is due. */
  synchronized void consider() throws ChoiceFailure {
    if (!isOpen() || !spec.isVirtual()) {
      return;
    }
    String branch = spec.chooser == null ? askRule() : askClass();
    if (branch != null) {
      answer(branch);
    }
  }

  /** Only the first answer counts. */
  synchronized void answer(String branch) throws ChoiceFailure {
    if (!isOpen()) {
      return;
    }
    if (!spec.branches.containsKey(branch)) {
      throw fail("the choice \"" + branch + "\" is not one of the branches " + String.join(", ", spec.branches.keySet()), null);
    }
    try {
      choice = file.propose(new Choice(branch, figures()));
    } catch (IOException e) {
      throw fail("the choice could not be recorded: " + e, e);
    }
    LOG.info("{} chose {}", spec.control, choice);
    spec.meters.forEach((from, to) -> LOG.info("{} measured the edge from {} to {}", spec.control, from, to));
  }

  /** A Java task's success can overtake the answer that it sent in the same heartbeat. */
  synchronized void controlSucceeded() throws ChoiceFailure, InterruptedException {
    for (int waited = 0; isOpen() && waited < LATE_ANSWER_MILLIS; waited += POLL_MILLIS) {
      wait(POLL_MILLIS);
    }
    if (isOpen()) {
      throw fail("the control task ended without a choice", null);
    }
  }

  private boolean isOpen() throws ChoiceFailure {
    if (file == null && !failed) {
      recall();
    }
    return choice == null && !failed;
  }

  private void recall() throws ChoiceFailure {
    Choice recorded;
    try {
      file = ChoiceFile.inAM(spec.record);
      recorded = file.read();
    } catch (IOException e) {
      throw fail("the record of the choice could not be read: " + e, e);
    }
    if (recorded == null) {
      return;
    }
    if (firstAM) {
      throw fail(spec.record + " holds an earlier DAG's choice; build the group anew for each submission", null);
    }
    choice = recorded;
    LOG.info("Before the AM restarted, {} chose {}", spec.control, choice);
  }

  private String askRule() throws ChoiceFailure {
    String branch = spec.rule.choose(figures());
    if ("".equals(branch)) {
      throw fail("no case of the rule holds", null);
    }
    return branch;
  }

  private String askClass() throws ChoiceFailure {
    String branch;
    try {
      if (chooser == null) {
        chooser = ReflectionUtils.getClazz(spec.chooser).asSubclass(Chooser.class).getConstructor().newInstance();
      }
      branch = chooser.choose(figures(), spec.argument);
    } catch (Exception | LinkageError | AssertionError e) {
      throw fail("the class " + spec.chooser + " failed: " + (e.getMessage() == null && e.getCause() != null ? e.getCause() : e), e);
    }
    if (branch == null && isMeasured()) {
      throw fail("the class " + spec.chooser + " made no choice", null);
    }
    return branch;
  }

  private ChoiceFailure fail(String message, Throwable cause) {
    failed = true;
    return new ChoiceFailure(spec.control, message, cause);
  }
}
