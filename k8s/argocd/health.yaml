# Makes a SparkApplication healthy only when it has succeeded. Argo CD's own check for a Job already does.
#   kubectl -n argocd patch configmap argocd-cm --patch-file k8s/argocd/health.yaml
data:
  resource.customizations.health.sparkoperator.k8s.io_SparkApplication: |
    local reported = (obj.status or {}).applicationState or {}
    if reported.state == "COMPLETED" then
      return {status = "Healthy"}
    elseif reported.state == "FAILED" or reported.state == "SUBMISSION_FAILED" then
      return {status = "Degraded", message = reported.errorMessage}
    end
    return {status = "Progressing", message = reported.state}
  resource.customizations.health.spark.apache.org_SparkApplication: |
    local status = obj.status or {}
    -- The last state does not tell success from failure. The history does.
    for _, state in pairs(status.stateTransitionHistory or {}) do
      if state.currentStateSummary == "Succeeded" then
        return {status = "Healthy"}
      end
    end
    local current = (status.currentState or {}).currentStateSummary
    if current == "Failed" or current == "ResourceReleased" or current == "TerminatedWithoutReleaseResources" then
      return {status = "Degraded", message = "The run failed. See: evenkeel status"}
    end
    return {status = "Progressing", message = current}
