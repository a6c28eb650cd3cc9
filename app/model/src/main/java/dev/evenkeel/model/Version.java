package dev.evenkeel.model;

import static java.util.Objects.requireNonNullElse;

/** Evenkeel's version. */
public final class Version {
  public static final String CURRENT =
      requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "(unpackaged)");

  private Version() {}
}
