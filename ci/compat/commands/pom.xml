<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.evenkeel</groupId>
    <artifactId>evenkeel-compat</artifactId>
    <version>0.3.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>evenkeel-compat-commands</artifactId>
  <description>Commands, chart values, metrics, JSON fields and stored data.</description>

  <dependencies>
    <dependency>
      <groupId>dev.evenkeel</groupId>
      <artifactId>evenkeel-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.evenkeel</groupId>
      <artifactId>evenkeel-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-4.1_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- Commands run in the tests' own process, with the jars that the launcher would add. -->
          <argLine>@${root}/app/cli/src/dist/conf/spark.jvm -Xmx2g -XX:TieredStopAtLevel=1</argLine>
          <useManifestOnlyJar>false</useManifestOnlyJar>
          <additionalClasspathElements>
            <element>${root}/app/cli/target/evenkeel/spark/*</element>
          </additionalClasspathElements>
          <environmentVariables>
            <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
            <EVENKEEL_LOG_DIR>${project.build.directory}/logs</EVENKEEL_LOG_DIR>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
