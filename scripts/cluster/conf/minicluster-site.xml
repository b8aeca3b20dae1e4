<?xml version="1.0" encoding="UTF-8"?>
<!-- The mini cluster's settings. "scripts/minicluster.sh start DIR key=value" overrides any of them. -->
<configuration>
  <!-- The cluster's shape. With no NodeManagers there is no YARN; "ha" adds a standby NameNode. -->
  <property><name>minicluster.datanodes</name><value>3</value></property>
  <property><name>minicluster.nodemanagers</name><value>2</value></property>
  <property><name>minicluster.local-dirs</name><value>3</value></property>
  <property><name>minicluster.ha</name><value>false</value></property>
  <property><name>minicluster.keystore.type</name><value>jks</value></property>
  <property><name>dfs.replication</name><value>1</value></property>
  <property><name>yarn.minicluster.yarn.nodemanager.resource.memory-mb</name><value>4096</value></property>

  <!-- Daemons listen on the loopback interface, on ports that the system picks. -->
  <property><name>yarn.resourcemanager.hostname</name><value>localhost</value></property>
  <property><name>yarn.resourcemanager.bind-host</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.hostname</name><value>localhost</value></property>
  <property><name>yarn.nodemanager.bind-host</name><value>127.0.0.1</value></property>
  <property><name>mapreduce.shuffle.port</name><value>0</value></property>
  <property><name>tez.am.tez-ui.webservice.enable</name><value>false</value></property>

  <!-- Tez on YARN. -->
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.nodemanager.aux-services.mapreduce_shuffle.class</name><value>org.apache.hadoop.mapred.ShuffleHandler</value></property>
  <property><name>mapreduce.framework.name</name><value>yarn-tez</value></property>
  <property><name>tez.lib.uris</name><value>${fs.defaultFS}/apps/tez.tar.gz</value></property>
  <property><name>tez.use.cluster.hadoop-libs</name><value>true</value></property>

  <!-- The AM gets the options that scripts/minicluster.sh gives to clients. Tasks keep Tez's. -->
  <property><name>tez.am.launch.cluster-default.cmd-opts</name><value>-server -Djava.net.preferIPv4Stack=true -XX:+IgnoreUnrecognizedVMOptions --add-opens=java.base/java.lang=ALL-UNNAMED -XX:TieredStopAtLevel=1</value></property>
  <property><name>tez.am.launch.cmd-opts</name><value>-XX:+UseSerialGC</value></property>

  <!-- A small, fairly full machine must still run containers. -->
  <property><name>yarn.nodemanager.disk-health-checker.enable</name><value>false</value></property>
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>128</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.maximum-am-resource-percent</name><value>1</value></property>
  <property><name>yarn.scheduler.capacity.node-locality-delay</name><value>-1</value></property>

  <!-- Unless YARN counts cores, it grants one, and Tez waits for ever for a container with two. Memory still decides what fits. -->
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.nodemanager.resource.cpu-vcores</name><value>64</value></property>

  <!-- Waits that suit a large cluster are most of a small job's time. -->
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>100</value></property>
  <property><name>yarn.client.application-client-protocol.poll-interval-ms</name><value>50</value></property>
  <property><name>tez.am.am-rm.heartbeat.interval-ms.max</name><value>100</value></property>
  <property><name>tez.am.sleep.time.before.exit.millis</name><value>1000</value></property>
  <property><name>tez.dag.status.pollinterval-ms</name><value>100</value></property>

  <!-- Logs stay until the cluster's directory is removed; containers' files stay for ten minutes. -->
  <property><name>yarn.nodemanager.log.retain-seconds</name><value>604800</value></property>
  <property><name>yarn.nodemanager.delete.debug-delay-sec</name><value>600</value></property>
</configuration>
