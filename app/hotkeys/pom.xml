<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.evenkeel</groupId>
    <artifactId>evenkeel</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>evenkeel-spark</artifactId>
  <description>The public Java API, for any Spark job: hot keys, and joins and aggregates that withstand them.</description>

  <dependencies>
    <dependency>
      <groupId>dev.evenkeel</groupId>
      <artifactId>evenkeel-model</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.evenkeel</groupId>
      <artifactId>evenkeel-plugin</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.evenkeel</groupId>
      <artifactId>evenkeel-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
