SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dbos;
CREATE FUNCTION dbos.enqueue_workflow(workflow_name text, queue_name text, positional_args json[] DEFAULT ARRAY[]::json[], named_args json DEFAULT '{}'::json, class_name text DEFAULT NULL::text, config_name text DEFAULT NULL::text, workflow_id text DEFAULT NULL::text, app_version text DEFAULT NULL::text, timeout_ms bigint DEFAULT NULL::bigint, deadline_epoch_ms bigint DEFAULT NULL::bigint, deduplication_id text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, queue_partition_key text DEFAULT NULL::text, authenticated_user text DEFAULT NULL::text, authenticated_roles text DEFAULT NULL::text, delay_until_epoch_ms bigint DEFAULT NULL::bigint, application_name text DEFAULT NULL::text, object_name text DEFAULT NULL::text, object_id text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_workflow_id TEXT;
    v_serialized_inputs TEXT;
    v_owner_xid TEXT;
    v_recovery_attempts INT4 := 0;
    v_priority INT4;
    v_status TEXT;
BEGIN
    -- Validate required parameters
    IF workflow_name IS NULL OR workflow_name = '' THEN
        RAISE EXCEPTION 'Workflow name cannot be null or empty';
    END IF;
    IF queue_name IS NULL OR queue_name = '' THEN
        RAISE EXCEPTION 'Queue name cannot be null or empty';
    END IF;
    IF named_args IS NOT NULL AND jsonb_typeof(named_args::jsonb) != 'object' THEN
        RAISE EXCEPTION 'Named args must be a JSON object';
    END IF;
    IF workflow_id IS NOT NULL AND workflow_id = '' THEN
        RAISE EXCEPTION 'Workflow ID cannot be an empty string if provided.';
    END IF;
    IF delay_until_epoch_ms IS NOT NULL AND delay_until_epoch_ms < 0 THEN
        RAISE EXCEPTION 'delay_until_epoch_ms must be >= 0';
    END IF;
    IF (object_name IS NULL) != (object_id IS NULL) THEN
        RAISE EXCEPTION 'object_name and object_id must be given together';
    END IF;
    IF object_name = '' OR object_id = '' THEN
        RAISE EXCEPTION 'object_name and object_id cannot be empty strings';
    END IF;
    IF object_name IS NOT NULL AND (class_name IS NOT NULL OR config_name IS NOT NULL) THEN
        RAISE EXCEPTION 'object_name and object_id cannot be combined with class_name or config_name';
    END IF;
    v_workflow_id := COALESCE(workflow_id, gen_random_uuid()::TEXT);
    v_owner_xid := gen_random_uuid()::TEXT;
    v_priority := COALESCE(priority, 0);
    v_serialized_inputs := json_build_object(
        'positionalArgs', positional_args,
        'namedArgs', named_args
    )::TEXT;
    v_status := CASE WHEN delay_until_epoch_ms IS NULL THEN 'ENQUEUED' ELSE 'DELAYED' END;
    INSERT INTO "dbos".workflow_status (
        workflow_uuid, status,
        name, class_name, config_name,
        queue_name, deduplication_id, priority, queue_partition_key,
        application_version,
        recovery_attempts,
        workflow_timeout_ms, workflow_deadline_epoch_ms,
        parent_workflow_id, owner_xid, serialization,
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    ) VALUES (
        v_workflow_id, v_status,
        workflow_name, class_name, config_name,
        queue_name, deduplication_id, v_priority, queue_partition_key,
        app_version,
        v_recovery_attempts,
        timeout_ms, deadline_epoch_ms,
        NULL, v_owner_xid, 'portable_json',
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    )
    ON CONFLICT (workflow_uuid)
    DO UPDATE SET
        updated_at = EXCLUDED.updated_at;
    INSERT INTO "dbos".workflow_input (
        workflow_uuid, inputs
    ) VALUES (
        v_workflow_id, v_serialized_inputs
    )
    ON CONFLICT (workflow_uuid) DO NOTHING;
    RETURN v_workflow_id;
EXCEPTION
    WHEN unique_violation THEN
        RAISE EXCEPTION 'DBOS queue duplicated'
            USING DETAIL = format('Workflow %s with queue %s and deduplication ID %s already exists', v_workflow_id, queue_name, deduplication_id),
                ERRCODE = 'unique_violation';
END;
$$;
CREATE FUNCTION dbos.notifications_function() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    payload text := NEW.destination_uuid || '::' || NEW.topic;
BEGIN
    PERFORM pg_notify('dbos_notifications_channel', payload);
    RETURN NEW;
END;
$$;
CREATE FUNCTION dbos.send_message(destination_id text, message json, topic text DEFAULT NULL::text, message_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_topic TEXT := COALESCE(topic, '__null__topic__');
    v_message_id TEXT := COALESCE(message_id, gen_random_uuid()::TEXT);
BEGIN
    INSERT INTO "dbos".notifications (
        destination_uuid, topic, message, message_uuid, serialization
    ) VALUES (
        destination_id, v_topic, message, v_message_id, 'portable_json'
    )
    ON CONFLICT (message_uuid) DO NOTHING;
    UPDATE "dbos".workflow_status
    -- Status is tested in SET, not WHERE, so the planner cannot scan idx_workflow_status_suspended.
    SET delay_until_epoch_ms = CASE WHEN status = 'SUSPENDED' THEN 0 ELSE delay_until_epoch_ms END
    WHERE workflow_uuid = destination_id
        AND suspend_key = v_topic;
EXCEPTION
    WHEN foreign_key_violation THEN
        RAISE EXCEPTION 'DBOS non-existent workflow'
            USING DETAIL = format('Destination workflow %s does not exist', destination_id),
                ERRCODE = 'foreign_key_violation';
END;
$$;
CREATE FUNCTION public.sayso_refuse() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN RAISE EXCEPTION 'the audit trail is append-only'; END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dbos.application_versions (
    version_id text NOT NULL,
    version_name text NOT NULL,
    version_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text
);
CREATE TABLE dbos.dbos_migrations (
    version bigint NOT NULL
);
CREATE TABLE dbos.durable_object_state (
    application_name text NOT NULL,
    object_name text NOT NULL,
    object_id text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.event_dispatch_kv (
    service_name text NOT NULL,
    workflow_fn_name text NOT NULL,
    key text NOT NULL,
    value text,
    update_seq numeric(38,0),
    update_time numeric(38,15)
);
CREATE TABLE dbos.external_objects (
    object_key text NOT NULL,
    store_id text NOT NULL,
    workflow_uuid text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE dbos.notifications (
    message_uuid text DEFAULT gen_random_uuid() NOT NULL,
    destination_uuid text NOT NULL,
    topic text,
    message text NOT NULL,
    created_at_epoch_ms bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    serialization text,
    consumed boolean DEFAULT false NOT NULL,
    consumed_by_function_id integer
);
CREATE TABLE dbos.operation_outputs (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    function_name text DEFAULT ''::text NOT NULL,
    output text,
    error text,
    child_workflow_id text,
    started_at_epoch_ms bigint,
    completed_at_epoch_ms bigint,
    serialization text,
    application_name text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.queues (
    queue_id text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL,
    concurrency integer,
    worker_concurrency integer,
    rate_limit_max integer,
    rate_limit_period_sec double precision,
    priority_enabled boolean DEFAULT false NOT NULL,
    partition_queue boolean DEFAULT false NOT NULL,
    polling_interval_sec double precision DEFAULT 1.0 NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text,
    partition_concurrency integer,
    partition_worker_concurrency integer,
    partition_rate_limit_max integer,
    partition_rate_limit_period_sec double precision
);
CREATE TABLE dbos.streams (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    "offset" integer NOT NULL,
    function_id integer DEFAULT 0 NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events_history (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_input (
    workflow_uuid text NOT NULL,
    inputs text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_output (
    workflow_uuid text NOT NULL,
    output text,
    error text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_schedules (
    schedule_id text NOT NULL,
    schedule_name text NOT NULL,
    workflow_name text NOT NULL,
    workflow_class_name text,
    schedule text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    context text NOT NULL,
    last_fired_at text,
    automatic_backfill boolean DEFAULT false NOT NULL,
    cron_timezone text,
    queue_name text,
    application_name text,
    object_name text,
    object_id text,
    queue_partition_key text
);
CREATE TABLE dbos.workflow_status (
    workflow_uuid text NOT NULL,
    status text,
    name text,
    authenticated_user text,
    assumed_role text,
    authenticated_roles text,
    request text,
    output text,
    error text,
    executor_id text,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    application_version text,
    application_id text,
    class_name character varying(255) DEFAULT NULL::character varying,
    config_name character varying(255) DEFAULT NULL::character varying,
    recovery_attempts bigint DEFAULT 0,
    queue_name text,
    workflow_timeout_ms bigint,
    workflow_deadline_epoch_ms bigint,
    inputs text,
    started_at_epoch_ms bigint,
    deduplication_id text,
    priority integer DEFAULT 0 NOT NULL,
    queue_partition_key text,
    forked_from text,
    owner_xid text,
    parent_workflow_id text,
    serialization text,
    delay_until_epoch_ms bigint,
    was_forked_from boolean DEFAULT false NOT NULL,
    rate_limited boolean DEFAULT false NOT NULL,
    completed_at bigint,
    attributes jsonb,
    schedule_name text,
    debounce_deadline_epoch_ms bigint,
    is_debounced boolean DEFAULT false NOT NULL,
    application_name text,
    creator_xid text,
    suspend_key text,
    archive_pending boolean,
    result_waiter_ids text[],
    object_name text,
    object_id text
);
CREATE TABLE public.checkpoint_blobs (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    channel text NOT NULL,
    version text NOT NULL,
    type text NOT NULL,
    blob bytea
);
CREATE TABLE public.checkpoint_migrations (
    v integer NOT NULL
);
CREATE TABLE public.checkpoint_writes (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    checkpoint_id text NOT NULL,
    task_id text NOT NULL,
    idx integer NOT NULL,
    channel text NOT NULL,
    type text,
    blob bytea NOT NULL,
    task_path text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.checkpoints (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    checkpoint_id text NOT NULL,
    parent_checkpoint_id text,
    type text,
    checkpoint jsonb NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL
);
CREATE TABLE public.sayso_audit (
    number bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    event text NOT NULL,
    thread_id text NOT NULL,
    gate_id text,
    actor text,
    detail json NOT NULL,
    content json
);
CREATE SEQUENCE public.sayso_audit_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.sayso_audit_number_seq OWNED BY public.sayso_audit.number;
CREATE TABLE public.sayso_gates (
    number bigint NOT NULL,
    id text NOT NULL,
    thread_id text NOT NULL,
    turn integer NOT NULL,
    graph text NOT NULL,
    interrupt_id text NOT NULL,
    requested_by text,
    status text NOT NULL,
    phase text NOT NULL,
    remark text,
    error text,
    edited_by text,
    revision integer NOT NULL,
    decision text,
    decided_by text,
    decided_at timestamp with time zone,
    note text,
    policy text NOT NULL,
    rule text NOT NULL,
    channel text NOT NULL,
    reminded boolean NOT NULL,
    escalated boolean NOT NULL,
    due_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    action text,
    waited double precision,
    approvals json NOT NULL,
    edits json NOT NULL,
    question json NOT NULL,
    ran boolean DEFAULT false NOT NULL,
    retried boolean DEFAULT false NOT NULL,
    by_allowance boolean DEFAULT false NOT NULL,
    allowed_by json DEFAULT '[]'::json NOT NULL,
    copied_to json DEFAULT '[]'::json NOT NULL,
    terms text DEFAULT ''::text NOT NULL,
    conversation text,
    votes json,
    fingerprints json,
    earlier_requesters json,
    run_group text,
    turn_ended text,
    deadline timestamp with time zone,
    request text DEFAULT ''::text NOT NULL,
    at_most_once boolean DEFAULT false NOT NULL,
    decided_by_rule text,
    spot_check text,
    doubt text DEFAULT ''::text NOT NULL,
    referral text DEFAULT ''::text NOT NULL,
    known json
);
CREATE SEQUENCE public.sayso_gates_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.sayso_gates_number_seq OWNED BY public.sayso_gates.number;
CREATE TABLE public.sayso_inputs (
    thread_id text NOT NULL,
    input json,
    context json,
    config json,
    follow_up json
);
CREATE TABLE public.sayso_install (
    key text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.sayso_ledger_entries (
    ledger_id text NOT NULL,
    number bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    totals json NOT NULL
);
CREATE TABLE public.sayso_ledgers (
    id text NOT NULL,
    name text NOT NULL,
    scope text NOT NULL,
    matching text NOT NULL,
    paused boolean NOT NULL,
    notice_id text
);
CREATE TABLE public.sayso_messages (
    id text NOT NULL,
    kind text NOT NULL,
    channel text NOT NULL,
    thread_id text,
    gate_id text,
    parent_id text,
    body json NOT NULL,
    state text NOT NULL,
    tried_at double precision,
    ts text,
    link text,
    problem text,
    destination text DEFAULT 'slack'::text NOT NULL,
    shown text,
    sender text,
    claimed_at double precision
);
CREATE TABLE public.sayso_open_lists (
    user_id text NOT NULL,
    surface text NOT NULL,
    "position" json NOT NULL,
    response_url text,
    shown text NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sayso_replicas (
    id text NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sayso_requests (
    key text NOT NULL,
    thread_id text NOT NULL
);
CREATE TABLE public.sayso_runs (
    thread_id text NOT NULL,
    graph text NOT NULL,
    status text NOT NULL,
    requested_by text,
    outcome text,
    error text,
    turn integer NOT NULL,
    rounds integer NOT NULL,
    attempt integer NOT NULL,
    failures integer NOT NULL,
    retryable boolean NOT NULL,
    checkpoint text,
    turn_checkpoint text,
    channel text NOT NULL,
    rule text NOT NULL,
    escalated boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    runner text DEFAULT 'hosted'::text NOT NULL,
    conversation text,
    stalls integer DEFAULT 0 NOT NULL,
    unreported integer DEFAULT 0 NOT NULL,
    progress text,
    has_follow_up boolean DEFAULT false NOT NULL,
    run_group text,
    caller_id text,
    claim text,
    working_since timestamp with time zone,
    rule_rounds integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.sayso_tallies (
    channel text NOT NULL,
    rule text NOT NULL,
    escalated boolean NOT NULL,
    pending integer NOT NULL
);
CREATE TABLE public.sayso_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.triage_claims (
    payment_id text NOT NULL,
    refunds_before integer NOT NULL,
    key text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.triage_register (
    key text NOT NULL,
    at double precision NOT NULL,
    ticket text,
    "order" text,
    payment text,
    refund text,
    status text,
    amount text,
    currency text,
    approved_by text,
    rule text
);
CREATE TABLE public.triage_reservations (
    ticket_id text NOT NULL,
    payment_id text NOT NULL,
    customer text NOT NULL,
    amount text NOT NULL,
    currency text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.triage_sample_refunds (
    key text NOT NULL,
    payment_id text NOT NULL,
    amount text NOT NULL,
    made_on date NOT NULL
);
CREATE TABLE public.triage_tasks (
    id text NOT NULL,
    kind text NOT NULL,
    ticket_id text NOT NULL,
    help_desk text NOT NULL,
    email text,
    text text NOT NULL,
    created_at double precision NOT NULL,
    state text NOT NULL,
    attempts integer NOT NULL,
    due_at double precision,
    problem text,
    copies_before integer,
    is_announced boolean NOT NULL
);
ALTER TABLE ONLY public.sayso_audit ALTER COLUMN number SET DEFAULT nextval('public.sayso_audit_number_seq'::regclass);
ALTER TABLE ONLY public.sayso_gates ALTER COLUMN number SET DEFAULT nextval('public.sayso_gates_number_seq'::regclass);
INSERT INTO dbos.application_versions VALUES ('e473186b-fed2-439d-91e8-7402e78b21b7', 'jobs-1', 1798718635308, 1798718635308, 'sayso');
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.operation_outputs VALUES ('18f65511a4b5daa4-fd70920f', 1, 'attempt', 'null', NULL, NULL, 1798718635489, 1798718635572, 'portable_json', 'sayso', 1798718635588);
INSERT INTO dbos.operation_outputs VALUES ('18f65511ab8d236a-34b4c7e4', 1, 'attempt', 'null', NULL, NULL, 1798718635644, 1798718635679, 'portable_json', 'sayso', 1798718635680);
INSERT INTO dbos.operation_outputs VALUES ('18f65511b2ebebae-050d25fb', 1, 'attempt', 'null', NULL, NULL, 1798718635716, 1798718635761, 'portable_json', 'sayso', 1798718635763);
INSERT INTO dbos.operation_outputs VALUES ('18f65511b709c08f-fa2ebff7', 1, 'attempt', 'null', NULL, NULL, 1798718635788, 1798718635807, 'portable_json', 'sayso', 1798718635808);
INSERT INTO dbos.operation_outputs VALUES ('18f65511bb55444d-b0083f76', 1, 'attempt', 'null', NULL, NULL, 1798718635913, 1798718635923, 'portable_json', 'sayso', 1798718635924);
INSERT INTO dbos.operation_outputs VALUES ('18f65511c1a6f6c8-e764b7cb', 1, 'attempt', 'null', NULL, NULL, 1798718635946, 1798718635976, 'portable_json', 'sayso', 1798718635977);
INSERT INTO dbos.operation_outputs VALUES ('18f65511c3ff8137-a524fdd1', 1, 'attempt', 'null', NULL, NULL, 1798718635998, 1798718636014, 'portable_json', 'sayso', 1798718636015);
INSERT INTO dbos.operation_outputs VALUES ('18f65511c7b68c83-6cde8828', 1, 'attempt', 'null', NULL, NULL, 1798718636051, 1798718636134, 'portable_json', 'sayso', 1798718636135);
INSERT INTO dbos.operation_outputs VALUES ('18f65511cd1267b6-d3e9c867', 1, 'attempt', 'null', NULL, NULL, 1798718636165, 1798718636182, 'portable_json', 'sayso', 1798718636185);
INSERT INTO dbos.operation_outputs VALUES ('18f65511c7b6159d-95218f05', 1, 'attempt', 'null', NULL, NULL, 1798718636239, 1798718636270, 'portable_json', 'sayso', 1798718636273);
INSERT INTO dbos.operation_outputs VALUES ('18f65511d1129514-78c66d8d', 1, 'attempt', 'null', NULL, NULL, 1798718636234, 1798718636350, 'portable_json', 'sayso', 1798718636351);
INSERT INTO dbos.operation_outputs VALUES ('18f65511cd121c88-d571ed8e', 1, 'attempt', 'null', NULL, NULL, 1798718636361, 1798718636377, 'portable_json', 'sayso', 1798718636378);
INSERT INTO dbos.operation_outputs VALUES ('18f65511d9c516e5-97a7d3fa', 1, 'attempt', 'null', NULL, NULL, 1798718636407, 1798718636427, 'portable_json', 'sayso', 1798718636428);
INSERT INTO dbos.operation_outputs VALUES ('18f65511e17aee48-e9198b0c', 1, 'attempt', 'null', NULL, NULL, 1798718636502, 1798718636588, 'portable_json', 'sayso', 1798718636589);
INSERT INTO dbos.operation_outputs VALUES ('18f65511e17aa70e-4dba5c5d', 1, 'attempt', 'null', NULL, NULL, 1798718636609, 1798718636628, 'portable_json', 'sayso', 1798718636629);
INSERT INTO dbos.operation_outputs VALUES ('18f65511e7d2c4f9-3b2dfafe', 1, 'attempt', 'null', NULL, NULL, 1798718636632, 1798718636657, 'portable_json', 'sayso', 1798718636662);
INSERT INTO dbos.operation_outputs VALUES ('18f65511e7d28ada-961a18d2', 1, 'attempt', 'null', NULL, NULL, 1798718636679, 1798718636686, 'portable_json', 'sayso', 1798718636687);
INSERT INTO dbos.operation_outputs VALUES ('18f65511ed80b70f-b244e573', 1, 'attempt', 'null', NULL, NULL, 1798718636700, 1798718636776, 'portable_json', 'sayso', 1798718636779);
INSERT INTO dbos.operation_outputs VALUES ('18f65511f37405c7-ffecdb53', 1, 'attempt', 'null', NULL, NULL, 1798718636813, 1798718636860, 'portable_json', 'sayso', 1798718636862);
INSERT INTO dbos.operation_outputs VALUES ('18f65511f99c6836-a60aa2f5', 1, 'attempt', 'null', NULL, NULL, 1798718636901, 1798718636922, 'portable_json', 'sayso', 1798718636924);
INSERT INTO dbos.operation_outputs VALUES ('18f65511ffb89b1f-c93a256d', 1, 'attempt', 'null', NULL, NULL, 1798718637011, 1798718637030, 'portable_json', 'sayso', 1798718637031);
INSERT INTO dbos.operation_outputs VALUES ('18f65512052ba823-a1df5726', 1, 'attempt', 'null', NULL, NULL, 1798718637102, 1798718637119, 'portable_json', 'sayso', 1798718637119);
INSERT INTO dbos.queues VALUES ('79ec7e22-dc88-48d4-9dbc-99281fa0072b', 'runs', NULL, 16, NULL, NULL, true, false, 1, 1798718635234, 1798718635233, 'sayso', NULL, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('cddb3fd6-5592-406b-9ddb-fbb76c3c1904', 'remote', NULL, 16, NULL, NULL, true, false, 5, 1798718635245, 1798718635244, 'sayso', NULL, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('b53c67e0-8871-4171-a984-0e6b9be802bd', 'webhooks', NULL, 16, NULL, NULL, true, false, 5, 1798718635253, 1798718635252, 'sayso', NULL, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('e9074fd6-b25e-4575-be7d-830a098238eb', 'slack', NULL, 256, NULL, NULL, true, true, 1, 1798718635263, 1798718635262, 'sayso', 1, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('bbf64808-7e6d-4e8e-a763-e74ad176eb8a', 'updates', NULL, 256, NULL, NULL, true, true, 1, 1798718635269, 1798718635268, 'sayso', 1, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES ('18f65511a4b5daa4-fd70920f', '{"positionalArgs" : ["advance","waiting","waiting",2], "namedArgs" : {}}', 1798718635453);
INSERT INTO dbos.workflow_input VALUES ('18f65511ab8d236a-34b4c7e4', '{"positionalArgs" : ["post","card:gate_fab4f5c05f2e93fb2b19d6c6:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798718635564);
INSERT INTO dbos.workflow_input VALUES ('18f65511b2ebebae-050d25fb', '{"positionalArgs" : ["advance","half","half",2], "namedArgs" : {}}', 1798718635695);
INSERT INTO dbos.workflow_input VALUES ('18f65511b709c08f-fa2ebff7', '{"positionalArgs" : ["post","card:gate_e4297e6953bab60c8cd6e507:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798718635755);
INSERT INTO dbos.workflow_input VALUES ('18f65511bb55444d-b0083f76', '{"positionalArgs" : ["redraw","card:gate_e4297e6953bab60c8cd6e507:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798718635828);
INSERT INTO dbos.workflow_input VALUES ('18f65511c1a6f6c8-e764b7cb', '{"positionalArgs" : ["advance","failed","failed",2], "namedArgs" : {}}', 1798718635933);
INSERT INTO dbos.workflow_input VALUES ('18f65511c3ff8137-a524fdd1', '{"positionalArgs" : ["post","card:gate_56f7320b7a2547801b9c253b:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798718635973);
INSERT INTO dbos.workflow_input VALUES ('18f65511c7b6159d-95218f05', '{"positionalArgs" : ["redraw","card:gate_56f7320b7a2547801b9c253b:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798718636035);
INSERT INTO dbos.workflow_input VALUES ('18f65511c7b68c83-6cde8828', '{"positionalArgs" : ["advance","failed","failed",1], "namedArgs" : {}}', 1798718636035);
INSERT INTO dbos.workflow_input VALUES ('18f65511cd121c88-d571ed8e', '{"positionalArgs" : ["redraw","card:gate_56f7320b7a2547801b9c253b:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798718636125);
INSERT INTO dbos.workflow_input VALUES ('18f65511cd1267b6-d3e9c867', '{"positionalArgs" : ["post","failure:failed:1","C0APPROVALS",1], "namedArgs" : {}}', 1798718636125);
INSERT INTO dbos.workflow_input VALUES ('18f65511d1129514-78c66d8d', '{"positionalArgs" : ["advance","declined","declined",2], "namedArgs" : {}}', 1798718636192);
INSERT INTO dbos.workflow_input VALUES ('18f65511d9c516e5-97a7d3fa', '{"positionalArgs" : ["post","card:gate_bdf1102c0b3daf8446006599:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798718636339);
INSERT INTO dbos.workflow_input VALUES ('18f65511e17aa70e-4dba5c5d', '{"positionalArgs" : ["redraw","card:gate_bdf1102c0b3daf8446006599:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798718636467);
INSERT INTO dbos.workflow_input VALUES ('18f65511e17aee48-e9198b0c', '{"positionalArgs" : ["advance","declined","declined",1], "namedArgs" : {}}', 1798718636467);
INSERT INTO dbos.workflow_input VALUES ('18f65511e7d28ada-961a18d2', '{"positionalArgs" : ["redraw","card:gate_bdf1102c0b3daf8446006599:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798718636574);
INSERT INTO dbos.workflow_input VALUES ('18f65511e7d2c4f9-3b2dfafe', '{"positionalArgs" : ["post","card:gate_e3c26a10eeaa9afda8919340:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798718636574);
INSERT INTO dbos.workflow_input VALUES ('18f65511ed80b70f-b244e573', '{"positionalArgs" : ["advance","ticket","ticket",2], "namedArgs" : {}}', 1798718636669);
INSERT INTO dbos.workflow_input VALUES ('18f65511f37405c7-ffecdb53', '{"positionalArgs" : ["post","card:gate_003212e54326b1b3677fa578:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798718636769);
INSERT INTO dbos.workflow_input VALUES ('18f65511f99c6836-a60aa2f5', '{"positionalArgs" : ["post","card:gate_7cb4f9673cf106266d834136:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798718636872);
INSERT INTO dbos.workflow_input VALUES ('18f65511ffb89b1f-c93a256d', '{"positionalArgs" : ["post","card:gate_aa081edbd46a4f834cfb6b63:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798718636975);
INSERT INTO dbos.workflow_input VALUES ('18f65512052b532c-1f978114', '{"positionalArgs" : ["redraw","card:gate_aa081edbd46a4f834cfb6b63:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798718637066);
INSERT INTO dbos.workflow_input VALUES ('18f65512052ba823-a1df5726', '{"positionalArgs" : ["post","rule_paused:gate_aa081edbd46a4f834cfb6b63:0","C0APPROVALS",1], "namedArgs" : {}}', 1798718637067);
INSERT INTO dbos.workflow_input VALUES ('18f65512052bbf4f-1d2d8da6', '{"positionalArgs" : ["post","outcome:gate_aa081edbd46a4f834cfb6b63:1:cancelled:0:True","C0APPROVALS",1], "namedArgs" : {}}', 1798718637067);
INSERT INTO dbos.workflow_input VALUES ('18f655124513c721-e11a2c88', '{"positionalArgs" : ["advance","queued","queued",2], "namedArgs" : {}}', 1798718638146);
INSERT INTO dbos.workflow_output VALUES ('18f65511a4b5daa4-fd70920f', 'null', NULL, 1798718635606);
INSERT INTO dbos.workflow_output VALUES ('18f65511ab8d236a-34b4c7e4', 'null', NULL, 1798718635683);
INSERT INTO dbos.workflow_output VALUES ('18f65511b2ebebae-050d25fb', 'null', NULL, 1798718635765);
INSERT INTO dbos.workflow_output VALUES ('18f65511b709c08f-fa2ebff7', 'null', NULL, 1798718635814);
INSERT INTO dbos.workflow_output VALUES ('18f65511bb55444d-b0083f76', 'null', NULL, 1798718635931);
INSERT INTO dbos.workflow_output VALUES ('18f65511c1a6f6c8-e764b7cb', 'null', NULL, 1798718635979);
INSERT INTO dbos.workflow_output VALUES ('18f65511c3ff8137-a524fdd1', 'null', NULL, 1798718636017);
INSERT INTO dbos.workflow_output VALUES ('18f65511c7b68c83-6cde8828', 'null', NULL, 1798718636140);
INSERT INTO dbos.workflow_output VALUES ('18f65511cd1267b6-d3e9c867', 'null', NULL, 1798718636190);
INSERT INTO dbos.workflow_output VALUES ('18f65511c7b6159d-95218f05', 'null', NULL, 1798718636280);
INSERT INTO dbos.workflow_output VALUES ('18f65511d1129514-78c66d8d', 'null', NULL, 1798718636361);
INSERT INTO dbos.workflow_output VALUES ('18f65511cd121c88-d571ed8e', 'null', NULL, 1798718636383);
INSERT INTO dbos.workflow_output VALUES ('18f65511d9c516e5-97a7d3fa', 'null', NULL, 1798718636429);
INSERT INTO dbos.workflow_output VALUES ('18f65511e17aee48-e9198b0c', 'null', NULL, 1798718636604);
INSERT INTO dbos.workflow_output VALUES ('18f65511e17aa70e-4dba5c5d', 'null', NULL, 1798718636633);
INSERT INTO dbos.workflow_output VALUES ('18f65511e7d2c4f9-3b2dfafe', 'null', NULL, 1798718636667);
INSERT INTO dbos.workflow_output VALUES ('18f65511e7d28ada-961a18d2', 'null', NULL, 1798718636689);
INSERT INTO dbos.workflow_output VALUES ('18f65511ed80b70f-b244e573', 'null', NULL, 1798718636782);
INSERT INTO dbos.workflow_output VALUES ('18f65511f37405c7-ffecdb53', 'null', NULL, 1798718636865);
INSERT INTO dbos.workflow_output VALUES ('18f65511f99c6836-a60aa2f5', 'null', NULL, 1798718636927);
INSERT INTO dbos.workflow_output VALUES ('18f65511ffb89b1f-c93a256d', 'null', NULL, 1798718637034);
INSERT INTO dbos.workflow_output VALUES ('18f65512052ba823-a1df5726', 'null', NULL, 1798718637125);
INSERT INTO dbos.workflow_schedules VALUES ('b37d9fd2-b31e-467e-b1c2-b3e7e5bcc381', 'digest', 'tick', NULL, '0 9 * * *', 'ACTIVE', '"digest"', NULL, false, 'UTC', NULL, 'sayso', NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511a4b5daa4-fd70920f', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718635452, 1798718635606, 'jobs-1', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798718635470, NULL, 2, 'waiting', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718635606, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511ab8d236a-34b4c7e4', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718635564, 1798718635683, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798718635626, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718635683, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511b2ebebae-050d25fb', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718635689, 1798718635765, 'jobs-1', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798718635700, NULL, 2, 'half', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718635765, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511b709c08f-fa2ebff7', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718635755, 1798718635814, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798718635777, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718635814, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511bb55444d-b0083f76', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718635827, 1798718635931, 'jobs-1', NULL, NULL, NULL, 1, 'updates', NULL, NULL, NULL, 1798718635901, NULL, 1, 'C0APPROVALS:updates', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718635931, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511c1a6f6c8-e764b7cb', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718635933, 1798718635979, 'jobs-1', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798718635938, NULL, 2, 'failed', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718635979, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511c3ff8137-a524fdd1', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718635973, 1798718636017, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798718635989, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636017, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511c7b68c83-6cde8828', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636035, 1798718636140, 'jobs-1', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798718636041, NULL, 1, 'failed', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636140, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511cd1267b6-d3e9c867', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636125, 1798718636190, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798718636152, NULL, 1, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636190, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511c7b6159d-95218f05', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636035, 1798718636280, 'jobs-1', NULL, NULL, NULL, 1, 'updates', NULL, NULL, NULL, 1798718636209, NULL, 1, 'C0APPROVALS:updates', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636280, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511d1129514-78c66d8d', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636192, 1798718636361, 'jobs-1', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798718636207, NULL, 2, 'declined', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636361, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511cd121c88-d571ed8e', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636125, 1798718636383, 'jobs-1', NULL, NULL, NULL, 1, 'updates', NULL, NULL, NULL, 1798718636330, NULL, 1, 'C0APPROVALS:updates', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636383, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511d9c516e5-97a7d3fa', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636339, 1798718636429, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798718636390, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636429, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511e17aee48-e9198b0c', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636467, 1798718636604, 'jobs-1', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798718636483, NULL, 1, 'declined', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636604, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511e17aa70e-4dba5c5d', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636467, 1798718636633, 'jobs-1', NULL, NULL, NULL, 1, 'updates', NULL, NULL, NULL, 1798718636582, NULL, 1, 'C0APPROVALS:updates', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636633, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511e7d2c4f9-3b2dfafe', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636574, 1798718636667, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798718636606, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636667, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511e7d28ada-961a18d2', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636574, 1798718636689, 'jobs-1', NULL, NULL, NULL, 1, 'updates', NULL, NULL, NULL, 1798718636655, NULL, 1, 'C0APPROVALS:updates', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636689, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511ed80b70f-b244e573', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636669, 1798718636782, 'jobs-1', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798718636689, NULL, 2, 'ticket', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636782, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511f37405c7-ffecdb53', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636769, 1798718636865, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798718636799, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636865, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511f99c6836-a60aa2f5', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636872, 1798718636927, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798718636890, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718636927, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65511ffb89b1f-c93a256d', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718636975, 1798718637034, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798718636991, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718637034, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65512052b532c-1f978114', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798718637066, 1798718637066, 'jobs-1', NULL, NULL, NULL, 0, 'updates', NULL, NULL, NULL, NULL, NULL, 1, 'C0APPROVALS:updates', NULL, '25bf7702-153a-4af2-92ae-f46bbb5985e7', NULL, 'portable_json', NULL, false, false, NULL, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65512052bbf4f-1d2d8da6', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798718637067, 1798718637067, 'jobs-1', NULL, NULL, NULL, 0, 'slack', NULL, NULL, NULL, NULL, NULL, 1, 'C0APPROVALS', NULL, '533d56c6-e21b-4737-b3e8-417f76bb4535', NULL, 'portable_json', NULL, false, false, NULL, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f65512052ba823-a1df5726', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'format-0003-e4908bd36e0a41498b710f720e791d20', 1798718637066, 1798718637125, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798718637088, NULL, 1, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798718637125, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f655124513c721-e11a2c88', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798718638141, 1798718638141, 'jobs-1', NULL, NULL, NULL, 0, 'runs', NULL, NULL, NULL, NULL, NULL, 2, 'queued', NULL, '704fd9d1-79d8-4933-9d59-4965f966d50c', NULL, 'portable_json', NULL, false, false, NULL, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkpoint_blobs VALUES ('waiting', '', '__start__', '00000000000000000000000000000001.0.7064364526129056', 'msgpack', '\x81a6616d6f756e7401');
INSERT INTO public.checkpoint_blobs VALUES ('half', '', '__start__', '00000000000000000000000000000001.0.19008471487069367', 'msgpack', '\x81a6616d6f756e74cd01c2');
INSERT INTO public.checkpoint_blobs VALUES ('failed', '', '__start__', '00000000000000000000000000000001.0.47647526708332144', 'msgpack', '\x81a6616d6f756e7403');
INSERT INTO public.checkpoint_blobs VALUES ('failed', '', 'first', '00000000000000000000000000000003.0.40588363464206545', 'msgpack', '\x88a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f353666373332306237613235343738303162396332353362');
INSERT INTO public.checkpoint_blobs VALUES ('declined', '', '__start__', '00000000000000000000000000000001.0.27776923536079434', 'msgpack', '\x81a6616d6f756e7404');
INSERT INTO public.checkpoint_blobs VALUES ('declined', '', 'first', '00000000000000000000000000000003.0.9730072624020368', 'msgpack', '\xc7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f626466313130326330623364616638343436303036353939');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', '__start__', '00000000000000000000000000000001.0.5406329083240218', 'msgpack', '\x82a97469636b65745f6964a67469636b6574a4626f6479b8506c6561736520726566756e64206f726465722035303030');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', 'reading', '00000000000000000000000000000003.0.07514183713256684', 'msgpack', '\x89a6696e74656e74ae726566756e645f72657175657374a6616d6f756e74c0aa63757272656e6369657390ae616d6f756e745f756e636c656172c2af616d6f756e745f69735f6173696465c2af69735f61626f75745f615f70617274c2a66f726465727391a435303030ac756e7265636f676e69736564c0a770726f626c656dc0');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', 'plan', '00000000000000000000000000000004.0.19350812676420603', 'msgpack', '\x85a86465636973696f6ea361736ba7726561736f6e7392d928526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2ed943546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea77061796d656e748ca26964ab73616d706c655f35303030a56f72646572a435303030a6656d61696c7391b8637573746f6d657235303030406578616d706c652e636f6da6616d6f756e74a63132302e3030a863757272656e6379a3555344a7706169645f6f6eaa323032362d31322d3236a86469737075746564c2a7726566756e647390a375726cc0a673616d706c65c3a5646f756274c0ab77686f73655f6d6f6e6579c0a6616d6f756e74a63132302e3030ad6f746865725f6d61746368657390');
INSERT INTO public.checkpoint_migrations VALUES (0);
INSERT INTO public.checkpoint_migrations VALUES (1);
INSERT INTO public.checkpoint_migrations VALUES (2);
INSERT INTO public.checkpoint_migrations VALUES (3);
INSERT INTO public.checkpoint_migrations VALUES (4);
INSERT INTO public.checkpoint_migrations VALUES (5);
INSERT INTO public.checkpoint_migrations VALUES (6);
INSERT INTO public.checkpoint_migrations VALUES (7);
INSERT INTO public.checkpoint_migrations VALUES (8);
INSERT INTO public.checkpoint_migrations VALUES (9);
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f205124-0b67-666e-bfff-bea1ed9e8081', '0eccf11f-b34e-810d-6d21-142afbf00721', 0, 'amount', 'msgpack', '\x01', '');
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f205124-0b67-666e-bfff-bea1ed9e8081', '0eccf11f-b34e-810d-6d21-142afbf00721', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f205124-0b71-6a26-8000-357165574f39', 'e04ea8b0-95c5-b926-f450-a63a4954f6e2', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920313fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7401a26964d9203365346165633932303133623631653032376463633430353030313966333838af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f205124-0d7a-625a-bfff-6b3458d223f6', 'a2559790-c190-1ec7-0ef9-ae8fddfbb194', 0, 'amount', 'msgpack', '\xcd01c2', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f205124-0d7a-625a-bfff-6b3458d223f6', 'a2559790-c190-1ec7-0ef9-ae8fddfbb194', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f205124-0d7d-696c-8000-f79c28554c66', '47baf53b-0f74-4c21-62e4-7f09c4020ab2', -3, '__interrupt__', 'msgpack', '\x91c78c0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea8506179203435303fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e74cd01c2a26964d9203536353063633339306137376461643933616130643337336633643730326634af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f205124-0f9c-6121-bfff-c27bcfc9c30b', '1ae18b8d-f6ae-f96f-eca6-1d0532ddd8f1', 0, 'amount', 'msgpack', '\x03', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f205124-0f9c-6121-bfff-c27bcfc9c30b', '1ae18b8d-f6ae-f96f-eca6-1d0532ddd8f1', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f205124-0fa9-64c5-8000-3dfc1163ece1', '680f832f-9ca6-e708-fa02-90c969ba9d0e', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920333fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7403a26964d9203364363535336166373236656363316663366633366239316262353432623465af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f205124-0fa9-64c5-8000-3dfc1163ece1', '680f832f-9ca6-e708-fa02-90c969ba9d0e', -4, '__resume__', 'msgpack', '\x9188a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f353666373332306237613235343738303162396332353362', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f205124-0fa9-64c5-8000-3dfc1163ece1', '680f832f-9ca6-e708-fa02-90c969ba9d0e', 1, 'first', 'msgpack', '\x88a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f353666373332306237613235343738303162396332353362', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f205124-0fa9-64c5-8000-3dfc1163ece1', '680f832f-9ca6-e708-fa02-90c969ba9d0e', 2, 'branch:to:confirm', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f205124-10c5-6b5a-8001-b410a0a0e285', 'b43b2318-b384-4ff4-6f5b-a8f5905a1dfd', 0, 'branch:to:act', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f205124-10d7-6899-8002-d29fc955cd43', '61b16aa2-48fb-4bb4-0c69-5635304e0c70', -1, '__error__', 'msgpack', '\xd92252756e74696d654572726f7228275468652062616e6b20697320636c6f7365642729', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f205124-1290-6405-bfff-9e218838b25e', '2bab82f6-3573-eeb6-34d9-ce3f78b6f565', 0, 'amount', 'msgpack', '\x04', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f205124-1290-6405-bfff-9e218838b25e', '2bab82f6-3573-eeb6-34d9-ce3f78b6f565', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f205124-1291-6d89-8000-396d625b0878', 'ed52fa1f-d7a3-d1b3-84fb-aa9e7a729354', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920343fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7404a26964d9206331646261643834313334623463386165313962646262333262623365353535af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f205124-1291-6d89-8000-396d625b0878', 'ed52fa1f-d7a3-d1b3-84fb-aa9e7a729354', -4, '__resume__', 'msgpack', '\x91c7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f626466313130326330623364616638343436303036353939', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f205124-1291-6d89-8000-396d625b0878', 'ed52fa1f-d7a3-d1b3-84fb-aa9e7a729354', 1, 'first', 'msgpack', '\xc7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f626466313130326330623364616638343436303036353939', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f205124-1291-6d89-8000-396d625b0878', 'ed52fa1f-d7a3-d1b3-84fb-aa9e7a729354', 2, 'branch:to:confirm', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f205124-1513-6b4b-8001-271060eb201a', '6dabad2e-aa59-5ba8-aa75-692fe74b5058', -3, '__interrupt__', 'msgpack', '\x91c76b0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c7565b254656c6c2074686520637573746f6d65723fa26964d9206331393938313534316161383331373838646363333030666233393738343336af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f205124-16d2-6519-bfff-f961afd9df74', '2d55add4-e313-580c-c89d-0c7035e4a0df', 0, 'ticket_id', 'msgpack', '\xa67469636b6574', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f205124-16d2-6519-bfff-f961afd9df74', '2d55add4-e313-580c-c89d-0c7035e4a0df', 1, 'body', 'msgpack', '\xb8506c6561736520726566756e64206f726465722035303030', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f205124-16d2-6519-bfff-f961afd9df74', '2d55add4-e313-580c-c89d-0c7035e4a0df', 2, 'branch:to:classify', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f205124-16d4-6f7a-8000-08c5ac77caca', 'b9602f72-af1d-d9ca-0444-f1d7b9d5043f', 0, 'reading', 'msgpack', '\x89a6696e74656e74ae726566756e645f72657175657374a6616d6f756e74c0aa63757272656e6369657390ae616d6f756e745f756e636c656172c2af616d6f756e745f69735f6173696465c2af69735f61626f75745f615f70617274c2a66f726465727391a435303030ac756e7265636f676e69736564c0a770726f626c656dc0', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f205124-16d4-6f7a-8000-08c5ac77caca', 'b9602f72-af1d-d9ca-0444-f1d7b9d5043f', 1, 'branch:to:check_policy', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f205124-16fb-65c7-8001-70df8355942d', 'ee2ceff4-6a63-f612-6ddf-01863b4ba25a', 0, 'plan', 'msgpack', '\x85a86465636973696f6ea361736ba7726561736f6e7392d928526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2ed943546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea77061796d656e748ca26964ab73616d706c655f35303030a56f72646572a435303030a6656d61696c7391b8637573746f6d657235303030406578616d706c652e636f6da6616d6f756e74a63132302e3030a863757272656e6379a3555344a7706169645f6f6eaa323032362d31322d3236a86469737075746564c2a7726566756e647390a375726cc0a673616d706c65c3a5646f756274c0ab77686f73655f6d6f6e6579c0a6616d6f756e74a63132302e3030ad6f746865725f6d61746368657390', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f205124-16fb-65c7-8001-70df8355942d', 'ee2ceff4-6a63-f612-6ddf-01863b4ba25a', 1, 'branch:to:acknowledge', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f205124-1710-60c9-8002-2d3f0abe3581', '8d19b86b-9196-61a0-70b6-1184fe8a6c1b', 0, 'is_acknowledged', 'msgpack', '\xc3', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f205124-1710-60c9-8002-2d3f0abe3581', '8d19b86b-9196-61a0-70b6-1184fe8a6c1b', 1, 'branch:to:gate', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f205124-171d-68d7-8003-f5fe40872047', '5a2c6e10-576b-cc3b-3758-14f30d004e01', -3, '__interrupt__', 'msgpack', '\x91c803680293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756586a87175657374696f6ebd526566756e6420243132302e3030206f6e206f7264657220353030303fa9726174696f6e616c65d96c526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2e20546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea7636f6e7465787485ae437573746f6d65722077726f7465b8506c6561736520726566756e64206f726465722035303030a75061796d656e74d944243132302e303020666f72206f7264657220353030302c207061696420323620446563203230323620627920637573746f6d657235303030406578616d706c652e636f6daf4561726c69657220726566756e6473a46e6f6e65b05374696c6c20726566756e6461626c65a7243132302e3030a64c6564676572be53616d706c65206c65646765723a206e6f206d6f6e6579206d6f7665732eac616c7465726e61746976657392af456469742074686520616d6f756e74bf52656a6563742c20616e64206f666665722061207265706c6163656d656e74a6616374696f6e83a46e616d65ac69737375655f726566756e64a46172677383a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca63132302e3030a863757272656e6379a3555344a77061796d656e74ab73616d706c655f35303030a6736368656d6183a474797065a66f626a656374a8726571756972656491a6616d6f756e74aa70726f7065727469657383a6616d6f756e7484a474797065a66e756d626572b06578636c75736976654d696e696d756d00a76d6178696d756dc7180093a7646563696d616ca7446563696d616ca63132302e3030aa6d756c7469706c654f66c7160093a7646563696d616ca7446563696d616ca4302e3031a863757272656e637982a474797065a6737472696e67a8726561644f6e6c79c3a77061796d656e7482a474797065a6737472696e67a8726561644f6e6c79c3a96465636973696f6e7393a7617070726f7665a465646974a672656a656374a26964d9206637353964376233323565336664653338623961323335666364333465393034af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoints VALUES ('waiting', '', '1f205124-0b67-666e-bfff-bea1ed9e8081', NULL, NULL, '{"v": 4, "id": "1f205124-0b67-666e-bfff-bea1ed9e8081", "ts": "2026-12-31T12:03:55.515641+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.7064364526129056"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('waiting', '', '1f205124-0b71-6a26-8000-357165574f39', '1f205124-0b67-666e-bfff-bea1ed9e8081', NULL, '{"v": 4, "id": "1f205124-0b71-6a26-8000-357165574f39", "ts": "2026-12-31T12:03:55.519836+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.7064364526129056"}}, "channel_values": {"amount": 1, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.5242227275915938", "__start__": "00000000000000000000000000000002.0.5242227275915938", "branch:to:ask": "00000000000000000000000000000002.0.5242227275915938"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('half', '', '1f205124-0d7a-625a-bfff-6b3458d223f6', NULL, NULL, '{"v": 4, "id": "1f205124-0d7a-625a-bfff-6b3458d223f6", "ts": "2026-12-31T12:03:55.733041+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.19008471487069367"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('half', '', '1f205124-0d7d-696c-8000-f79c28554c66', '1f205124-0d7a-625a-bfff-6b3458d223f6', NULL, '{"v": 4, "id": "1f205124-0d7d-696c-8000-f79c28554c66", "ts": "2026-12-31T12:03:55.734450+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.19008471487069367"}}, "channel_values": {"amount": 450, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.504253941345172", "__start__": "00000000000000000000000000000002.0.504253941345172", "branch:to:ask": "00000000000000000000000000000002.0.504253941345172"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f205124-0f9c-6121-bfff-c27bcfc9c30b', NULL, NULL, '{"v": 4, "id": "1f205124-0f9c-6121-bfff-c27bcfc9c30b", "ts": "2026-12-31T12:03:55.956652+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.47647526708332144"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f205124-0fa9-64c5-8000-3dfc1163ece1', '1f205124-0f9c-6121-bfff-c27bcfc9c30b', NULL, '{"v": 4, "id": "1f205124-0fa9-64c5-8000-3dfc1163ece1", "ts": "2026-12-31T12:03:55.962069+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.47647526708332144"}}, "channel_values": {"amount": 3, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.48311774253059536", "__start__": "00000000000000000000000000000002.0.48311774253059536", "branch:to:ask": "00000000000000000000000000000002.0.48311774253059536"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f205124-10c5-6b5a-8001-b410a0a0e285', '1f205124-0fa9-64c5-8000-3dfc1163ece1', NULL, '{"v": 4, "id": "1f205124-10c5-6b5a-8001-b410a0a0e285", "ts": "2026-12-31T12:03:56.078561+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.48311774253059536"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.47647526708332144"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.48311774253059536", "__start__": "00000000000000000000000000000002.0.48311774253059536", "branch:to:ask": "00000000000000000000000000000002.0.48311774253059536"}}, "channel_values": {"amount": 3, "branch:to:confirm": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.40588363464206545", "amount": "00000000000000000000000000000002.0.48311774253059536", "__start__": "00000000000000000000000000000002.0.48311774253059536", "branch:to:ask": "00000000000000000000000000000003.0.40588363464206545", "branch:to:confirm": "00000000000000000000000000000003.0.40588363464206545"}, "updated_channels": ["branch:to:confirm", "first"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_step": "resume", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f205124-10d7-6899-8002-d29fc955cd43', '1f205124-10c5-6b5a-8001-b410a0a0e285', NULL, '{"v": 4, "id": "1f205124-10d7-6899-8002-d29fc955cd43", "ts": "2026-12-31T12:03:56.085865+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.48311774253059536"}, "confirm": {"branch:to:confirm": "00000000000000000000000000000003.0.40588363464206545"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.47647526708332144"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.48311774253059536", "__start__": "00000000000000000000000000000002.0.48311774253059536", "branch:to:ask": "00000000000000000000000000000002.0.48311774253059536"}}, "channel_values": {"amount": 3, "branch:to:act": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.40588363464206545", "amount": "00000000000000000000000000000002.0.48311774253059536", "__start__": "00000000000000000000000000000002.0.48311774253059536", "branch:to:act": "00000000000000000000000000000004.0.9930818068190445", "branch:to:ask": "00000000000000000000000000000003.0.40588363464206545", "branch:to:confirm": "00000000000000000000000000000004.0.9930818068190445"}, "updated_channels": ["branch:to:act"]}', '{"step": 2, "source": "loop", "parents": {}, "sayso_step": "resume", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f205124-1290-6405-bfff-9e218838b25e', NULL, NULL, '{"v": 4, "id": "1f205124-1290-6405-bfff-9e218838b25e", "ts": "2026-12-31T12:03:56.266385+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.27776923536079434"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f205124-1291-6d89-8000-396d625b0878', '1f205124-1290-6405-bfff-9e218838b25e', NULL, '{"v": 4, "id": "1f205124-1291-6d89-8000-396d625b0878", "ts": "2026-12-31T12:03:56.267037+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.27776923536079434"}}, "channel_values": {"amount": 4, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.03859969816848996", "__start__": "00000000000000000000000000000002.0.03859969816848996", "branch:to:ask": "00000000000000000000000000000002.0.03859969816848996"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f205124-1513-6b4b-8001-271060eb201a', '1f205124-1291-6d89-8000-396d625b0878', NULL, '{"v": 4, "id": "1f205124-1513-6b4b-8001-271060eb201a", "ts": "2026-12-31T12:03:56.529939+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.03859969816848996"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.27776923536079434"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.03859969816848996", "__start__": "00000000000000000000000000000002.0.03859969816848996", "branch:to:ask": "00000000000000000000000000000002.0.03859969816848996"}}, "channel_values": {"amount": 4, "branch:to:confirm": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.9730072624020368", "amount": "00000000000000000000000000000002.0.03859969816848996", "__start__": "00000000000000000000000000000002.0.03859969816848996", "branch:to:ask": "00000000000000000000000000000003.0.9730072624020368", "branch:to:confirm": "00000000000000000000000000000003.0.9730072624020368"}, "updated_channels": ["branch:to:confirm", "first"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_step": "resume", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f205124-16d2-6519-bfff-f961afd9df74', NULL, NULL, '{"v": 4, "id": "1f205124-16d2-6519-bfff-f961afd9df74", "ts": "2026-12-31T12:03:56.712875+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.5406329083240218"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f205124-16d4-6f7a-8000-08c5ac77caca', '1f205124-16d2-6519-bfff-f961afd9df74', NULL, '{"v": 4, "id": "1f205124-16d4-6f7a-8000-08c5ac77caca", "ts": "2026-12-31T12:03:56.713957+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5406329083240218"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:classify": null}, "channel_versions": {"body": "00000000000000000000000000000002.9.950684800075216e-05", "__start__": "00000000000000000000000000000002.9.950684800075216e-05", "ticket_id": "00000000000000000000000000000002.9.950684800075216e-05", "branch:to:classify": "00000000000000000000000000000002.9.950684800075216e-05"}, "updated_channels": ["body", "branch:to:classify", "ticket_id"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f205124-16fb-65c7-8001-70df8355942d', '1f205124-16d4-6f7a-8000-08c5ac77caca', NULL, '{"v": 4, "id": "1f205124-16fb-65c7-8001-70df8355942d", "ts": "2026-12-31T12:03:56.729683+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.9.950684800075216e-05"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5406329083240218"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:check_policy": null}, "channel_versions": {"body": "00000000000000000000000000000002.9.950684800075216e-05", "reading": "00000000000000000000000000000003.0.07514183713256684", "__start__": "00000000000000000000000000000002.9.950684800075216e-05", "ticket_id": "00000000000000000000000000000002.9.950684800075216e-05", "branch:to:classify": "00000000000000000000000000000003.0.07514183713256684", "branch:to:check_policy": "00000000000000000000000000000003.0.07514183713256684"}, "updated_channels": ["branch:to:check_policy", "reading"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f205124-1710-60c9-8002-2d3f0abe3581', '1f205124-16fb-65c7-8001-70df8355942d', NULL, '{"v": 4, "id": "1f205124-1710-60c9-8002-2d3f0abe3581", "ts": "2026-12-31T12:03:56.738156+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.9.950684800075216e-05"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5406329083240218"}, "check_policy": {"branch:to:check_policy": "00000000000000000000000000000003.0.07514183713256684"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:acknowledge": null}, "channel_versions": {"body": "00000000000000000000000000000002.9.950684800075216e-05", "plan": "00000000000000000000000000000004.0.19350812676420603", "reading": "00000000000000000000000000000003.0.07514183713256684", "__start__": "00000000000000000000000000000002.9.950684800075216e-05", "ticket_id": "00000000000000000000000000000002.9.950684800075216e-05", "branch:to:classify": "00000000000000000000000000000003.0.07514183713256684", "branch:to:acknowledge": "00000000000000000000000000000004.0.19350812676420603", "branch:to:check_policy": "00000000000000000000000000000004.0.19350812676420603"}, "updated_channels": ["branch:to:acknowledge", "plan"]}', '{"step": 2, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f205124-171d-68d7-8003-f5fe40872047', '1f205124-1710-60c9-8002-2d3f0abe3581', NULL, '{"v": 4, "id": "1f205124-171d-68d7-8003-f5fe40872047", "ts": "2026-12-31T12:03:56.743683+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.9.950684800075216e-05"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5406329083240218"}, "acknowledge": {"branch:to:acknowledge": "00000000000000000000000000000004.0.19350812676420603"}, "check_policy": {"branch:to:check_policy": "00000000000000000000000000000003.0.07514183713256684"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:gate": null, "is_acknowledged": true}, "channel_versions": {"body": "00000000000000000000000000000002.9.950684800075216e-05", "plan": "00000000000000000000000000000004.0.19350812676420603", "reading": "00000000000000000000000000000003.0.07514183713256684", "__start__": "00000000000000000000000000000002.9.950684800075216e-05", "ticket_id": "00000000000000000000000000000002.9.950684800075216e-05", "branch:to:gate": "00000000000000000000000000000005.0.06784563091901996", "is_acknowledged": "00000000000000000000000000000005.0.06784563091901996", "branch:to:classify": "00000000000000000000000000000003.0.07514183713256684", "branch:to:acknowledge": "00000000000000000000000000000005.0.06784563091901996", "branch:to:check_policy": "00000000000000000000000000000004.0.19350812676420603"}, "updated_channels": ["branch:to:gate", "is_acknowledged"]}', '{"step": 3, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.sayso_audit VALUES (1, '2026-12-31 12:03:55.117636+00', 'rules_changed', '', NULL, NULL, '{"rules_version": "d8cc2616f573716bddc2f4e55794017c", "names": ["large", "tips", "checked"]}', '{"rules": [{"name": "", "channel": "C0APPROVALS", "approvers": ["channel"]}, {"name": "large", "action": "pay", "above": {"amount": "200"}, "channel": "C0APPROVALS", "approvers": ["channel"], "quorum": 2}, {"name": "tips", "action": "tip", "channel": "C0APPROVALS", "approvers": ["channel"], "decide": "approve", "max_total": {"amount": "10"}, "per": "P10Y"}, {"name": "checked", "action": "check", "channel": "C0APPROVALS", "approvers": ["channel"], "decide": "approve", "spot_check": 1.0}], "answers": []}');
INSERT INTO public.sayso_audit VALUES (2, '2026-12-31 12:03:55.421549+00', 'submitted', 'waiting', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (3, '2026-12-31 12:03:55.495025+00', 'running', 'waiting', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (4, '2026-12-31 12:03:55.547294+00', 'asked', 'waiting', 'gate_fab4f5c05f2e93fb2b19d6c6', NULL, '{"question": "Pay 1?", "action": "pay", "args": {"amount": 1}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {"amount": 1}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (5, '2026-12-31 12:03:55.547294+00', 'waiting', 'waiting', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (6, '2026-12-31 12:03:55.677785+00', 'submitted', 'half', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (7, '2026-12-31 12:03:55.719737+00', 'running', 'half', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (8, '2026-12-31 12:03:55.749936+00', 'asked', 'half', 'gate_e4297e6953bab60c8cd6e507', NULL, '{"question": "Pay 450?", "action": "pay", "args": {"amount": 450}, "rule": "large", "channel": "C0APPROVALS"}', '{"args": {"amount": 450}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (9, '2026-12-31 12:03:55.749936+00', 'waiting', 'half', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (10, '2026-12-31 12:03:55.819395+00', 'seconded', 'half', 'gate_e4297e6953bab60c8cd6e507', 'U0ALICE', '{"args": {"amount": 450}, "rule": "large", "note": null}', '{"args": {"amount": 450}}');
INSERT INTO public.sayso_audit VALUES (11, '2026-12-31 12:03:55.930306+00', 'submitted', 'failed', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (12, '2026-12-31 12:03:55.948538+00', 'running', 'failed', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (13, '2026-12-31 12:03:55.967594+00', 'asked', 'failed', 'gate_56f7320b7a2547801b9c253b', NULL, '{"question": "Pay 3?", "action": "pay", "args": {"amount": 3}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {"amount": 3}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (14, '2026-12-31 12:03:55.967594+00', 'waiting', 'failed', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (15, '2026-12-31 12:03:56.024616+00', 'approved', 'failed', 'gate_56f7320b7a2547801b9c253b', 'U0ALICE', '{"action": "pay", "args": {"amount": 3}, "rule": "", "note": null, "approvers": ["U0ALICE"]}', '{"args": {"amount": 3}}');
INSERT INTO public.sayso_audit VALUES (16, '2026-12-31 12:03:56.054849+00', 'running', 'failed', NULL, NULL, '{"attempt": 2}', NULL);
INSERT INTO public.sayso_audit VALUES (17, '2026-12-31 12:03:56.106885+00', 'failed', 'failed', NULL, NULL, '{}', '{"error": "RuntimeError: The bank is closed"}');
INSERT INTO public.sayso_audit VALUES (18, '2026-12-31 12:03:56.185675+00', 'submitted', 'declined', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (19, '2026-12-31 12:03:56.236811+00', 'running', 'declined', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (20, '2026-12-31 12:03:56.293622+00', 'asked', 'declined', 'gate_bdf1102c0b3daf8446006599', NULL, '{"question": "Pay 4?", "action": "pay", "args": {"amount": 4}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {"amount": 4}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (21, '2026-12-31 12:03:56.293622+00', 'waiting', 'declined', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (22, '2026-12-31 12:03:56.460549+00', 'rejected', 'declined', 'gate_bdf1102c0b3daf8446006599', 'U0ALICE', '{"action": "pay", "args": {"amount": 4}, "rule": "", "note": null, "approvers": []}', '{"args": {"amount": 4}}');
INSERT INTO public.sayso_audit VALUES (23, '2026-12-31 12:03:56.504202+00', 'running', 'declined', NULL, NULL, '{"attempt": 2}', NULL);
INSERT INTO public.sayso_audit VALUES (24, '2026-12-31 12:03:56.540777+00', 'asked', 'declined', 'gate_e3c26a10eeaa9afda8919340', NULL, '{"question": "Tell the customer?", "action": null, "args": {}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (25, '2026-12-31 12:03:56.540777+00', 'waiting', 'declined', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (26, '2026-12-31 12:03:56.660874+00', 'submitted', 'ticket', NULL, NULL, '{"graph": "triage", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (27, '2026-12-31 12:03:56.702466+00', 'running', 'ticket', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (28, '2026-12-31 12:03:56.762693+00', 'asked', 'ticket', 'gate_003212e54326b1b3677fa578', NULL, '{"question": "Refund $120.00 on order 5000?", "action": "issue_refund", "args": {"amount": "120.00", "currency": "USD", "payment": "sample_5000"}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {"amount": "120.00", "currency": "USD", "payment": "sample_5000"}, "rationale": "Refunds of $50.00 or more need a person. The ticket has no email address to show that the payment is theirs.", "context": {"Customer wrote": "Please refund order 5000", "Payment": "$120.00 for order 5000, paid 26 Dec 2026 by customer5000@example.com", "Earlier refunds": "none", "Still refundable": "$120.00", "Ledger": "Sample ledger: no money moves."}, "links": {}, "alternatives": ["Edit the amount", "Reject, and offer a replacement"]}');
INSERT INTO public.sayso_audit VALUES (29, '2026-12-31 12:03:56.762693+00', 'waiting', 'ticket', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (30, '2026-12-31 12:03:56.853606+00', 'submitted', 'external', NULL, NULL, '{"graph": "api", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (31, '2026-12-31 12:03:56.853606+00', 'asked', 'external', 'gate_7cb4f9673cf106266d834136', NULL, '{"question": "Deploy?", "action": null, "args": {}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (32, '2026-12-31 12:03:56.853606+00', 'waiting', 'external', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (33, '2026-12-31 12:03:56.922569+00', 'submitted', 'tipped', NULL, NULL, '{"graph": "api", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (34, '2026-12-31 12:03:56.922569+00', 'asked', 'tipped', 'gate_9c64507e561539b4946927ec', NULL, '{"question": "Run tip?", "action": "tip", "args": {"amount": 6}, "rule": "tips", "channel": "C0APPROVALS"}', '{"args": {"amount": 6}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (35, '2026-12-31 12:03:56.922569+00', 'approved', 'tipped', 'gate_9c64507e561539b4946927ec', NULL, '{"action": "tip", "args": {"amount": 6}, "approvers": [], "note": null, "rule": "tips", "by_rule": true, "rules_version": "d8cc2616f573716bddc2f4e55794017c"}', '{"args": {"amount": 6}}');
INSERT INTO public.sayso_audit VALUES (36, '2026-12-31 12:03:56.922569+00', 'waiting', 'tipped', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (37, '2026-12-31 12:03:56.922569+00', 'running', 'tipped', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (38, '2026-12-31 12:03:56.95822+00', 'submitted', 'checked', NULL, NULL, '{"graph": "api", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (39, '2026-12-31 12:03:56.95822+00', 'asked', 'checked', 'gate_aa081edbd46a4f834cfb6b63', NULL, '{"question": "Run check?", "action": "check", "args": {"amount": 1}, "rule": "checked", "channel": "C0APPROVALS"}', '{"args": {"amount": 1}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (40, '2026-12-31 12:03:56.95822+00', 'referred', 'checked', 'gate_aa081edbd46a4f834cfb6b63', NULL, '{"rule": "checked", "note": "The rule \"checked\" would have approved this. A no or an edit pauses it."}', NULL);
INSERT INTO public.sayso_audit VALUES (41, '2026-12-31 12:03:56.95822+00', 'waiting', 'checked', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (42, '2026-12-31 12:03:57.044498+00', 'rejected', 'checked', 'gate_aa081edbd46a4f834cfb6b63', 'U0ALICE', '{"action": "check", "args": {"amount": 1}, "rule": "checked", "note": null, "approvers": []}', '{"args": {"amount": 1}}');
INSERT INTO public.sayso_audit VALUES (43, '2026-12-31 12:03:57.044498+00', 'rule_paused', 'checked', 'gate_aa081edbd46a4f834cfb6b63', 'U0ALICE', '{"rule": "checked"}', NULL);
INSERT INTO public.sayso_audit VALUES (44, '2026-12-31 12:03:57.044498+00', 'cancelled', 'checked', NULL, 'U0ALICE', '{}', NULL);
INSERT INTO public.sayso_audit VALUES (45, '2026-12-31 12:03:58.124121+00', 'submitted', 'queued', NULL, NULL, '{"graph": "triage", "turn": 1}', NULL);
INSERT INTO public.sayso_gates VALUES (1, 'gate_fab4f5c05f2e93fb2b19d6c6', 'waiting', 1, 'pay', '3e4aec92013b61e027dcc4050019f388', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 12:03:55.547294+00', 'pay', NULL, '[]', '{}', '{"text": "Pay 1?", "action": "pay", "args": {"amount": 1}, "digest": "76440677350c451dea615feff5b37c07"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "1ff9351f36fadcdf916246f5371aa35c", "the action''s name": "b6a1291f55c1731680d28f2c1c792e4e", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "b62feac4e928c044f6519d4ea6828e9a"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (2, 'gate_e4297e6953bab60c8cd6e507', 'half', 1, 'pay', '5650cc390a77dad93aa0d373f3d702f4', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'd8cc2616f573716bddc2f4e55794017c', 'large', 'C0APPROVALS', false, false, NULL, '2026-12-31 12:03:55.749936+00', 'pay', NULL, '["U0ALICE"]', '{}', '{"text": "Pay 450?", "action": "pay", "args": {"amount": 450}, "digest": "04984851ddcd3eea1b3f6647578b8831"}', false, false, false, '[]', '[]', 'a2722aee4653a5d7c629a5197319e8ca', NULL, '[{"user": "U0ALICE", "revision": 0, "terms": "a2722aee4653a5d7c629a5197319e8ca", "groups": ["C0APPROVALS"], "source": "click", "allowed_at": null}]', '{"the question": "b48414e127944aa12a4d86f635f25933", "the action''s name": "b6a1291f55c1731680d28f2c1c792e4e", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "908f2518447d4fc44509e932c9a1f180"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (6, 'gate_003212e54326b1b3677fa578', 'ticket', 1, 'triage', 'f759d7b325e3fde38b9a235fcd34e904', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 12:03:56.762693+00', 'issue_refund', NULL, '[]', '{}', '{"text": "Refund $120.00 on order 5000?", "rationale": "Refunds of $50.00 or more need a person. The ticket has no email address to show that the payment is theirs.", "context": {"Customer wrote": "Please refund order 5000", "Payment": "$120.00 for order 5000, paid 26 Dec 2026 by customer5000@example.com", "Earlier refunds": "none", "Still refundable": "$120.00", "Ledger": "Sample ledger: no money moves."}, "alternatives": ["Edit the amount", "Reject, and offer a replacement"], "action": "issue_refund", "args": {"amount": "120.00", "currency": "USD", "payment": "sample_5000"}, "schema": {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "number", "exclusiveMinimum": 0, "maximum": 120.0, "multipleOf": 0.01}, "currency": {"type": "string", "readOnly": true}, "payment": {"type": "string", "readOnly": true}}}, "decisions": ["approve", "edit", "reject"], "digest": "1e5553c53a7a44a9625a9bb130441411"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "44a84404b0ed87ea284d2b979192f27a", "the action''s name": "03ea8f8089c97dabc658c81bff27aa44", "the decisions": "0f7a110ad9e9e6f1fb572a593b2dbc17", "`amount`": "94585323dc9f497ecfb1aa629525182c", "`currency`": "e77f4eda029634a281089fb2e2c10df0", "`payment`": "b4886b5d6c11f4b600e90da7a95f4695"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (3, 'gate_56f7320b7a2547801b9c253b', 'failed', 1, 'pay', '3d6553af726ecc1fc6f36b91bb542b4e', NULL, 'approved', 'closed', NULL, NULL, NULL, 0, 'approve', 'U0ALICE', '2026-12-31 12:03:56.024616+00', NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 12:03:55.967594+00', 'pay', 0.057022, '["U0ALICE"]', '{}', '{"text": "Pay 3?", "action": "pay", "args": {"amount": 3}, "digest": "83d4d64dc5933743a07d6b3b9699bf9c"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[{"user": "U0ALICE", "revision": 0, "terms": "5aba9587f9adc4b8de76b0f95d759a2c", "groups": ["C0APPROVALS"], "source": "click", "allowed_at": null}]', '{"the question": "dc6c2a63a91570ab55bf761d088d349d", "the action''s name": "b6a1291f55c1731680d28f2c1c792e4e", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "54ed441aa373e7080ae0a39b48b53679"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (7, 'gate_7cb4f9673cf106266d834136', 'external', 1, 'api', 'approval', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 12:03:56.853606+00', NULL, NULL, '[]', '{}', '{"text": "Deploy?", "hears_note": false, "digest": "89cede14b437845e1483c63048f8d810"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "efa06dee8a8aefc7e4c1fbdd23bf07e1", "the action''s name": "1d8fc6ceb1f94c6326d6d5483d258fcb", "the decisions": "0885293d6df13e18fcd42fa19f235fdc"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (4, 'gate_bdf1102c0b3daf8446006599', 'declined', 1, 'pay', 'c1dbad84134b4c8ae19bdbb32bb3e555', NULL, 'rejected', 'closed', NULL, NULL, NULL, 0, 'reject', 'U0ALICE', '2026-12-31 12:03:56.460549+00', NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 12:03:56.293622+00', 'pay', 0.166927, '[]', '{}', '{"text": "Pay 4?", "action": "pay", "args": {"amount": 4}, "digest": "c7fde953288f0be0a5a9af8d6eae9e58"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "5f3518a210e19e17f94487a6216e3404", "the action''s name": "b6a1291f55c1731680d28f2c1c792e4e", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "ee70c69574a5f801ed6c8ed2a7be96b6"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (5, 'gate_e3c26a10eeaa9afda8919340', 'declined', 1, 'pay', 'c19981541aa831788dcc300fb3978436', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 12:03:56.540777+00', NULL, NULL, '[]', '{}', '{"text": "Tell the customer?", "decisions": ["approve"], "digest": "57c1df084e98aa994180df346e4c4bfb"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "db5e1241b8bdcdb0f799096f9d75fbe4", "the action''s name": "1d8fc6ceb1f94c6326d6d5483d258fcb", "the decisions": "0885293d6df13e18fcd42fa19f235fdc"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (8, 'gate_9c64507e561539b4946927ec', 'tipped', 1, 'api', 'approval', NULL, 'approved', 'closed', NULL, NULL, NULL, 0, 'approve', NULL, '2026-12-31 12:03:56.922569+00', NULL, 'd8cc2616f573716bddc2f4e55794017c', 'tips', 'C0APPROVALS', false, false, NULL, '2026-12-31 12:03:56.922569+00', 'tip', 0, '[]', '{}', '{"text": "Run tip?", "action": "tip", "args": {"amount": 6}, "digest": "03fd3358f852e822932a6394c6483e2f"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "055539df4a0b804c58caf46c0cd2941a", "the action''s name": "b4d71d15137314073878b8de79ee5850", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "22299f71c60ce754c4b44cf0643fb11b"}', NULL, 'apijob', NULL, NULL, '', false, 'tips', NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (9, 'gate_aa081edbd46a4f834cfb6b63', 'checked', 1, 'api', 'approval', NULL, 'rejected', 'closed', NULL, NULL, NULL, 0, 'reject', 'U0ALICE', '2026-12-31 12:03:57.044498+00', NULL, 'd8cc2616f573716bddc2f4e55794017c', 'checked', 'C0APPROVALS', false, false, NULL, '2026-12-31 12:03:56.95822+00', 'check', 0.086278, '[]', '{}', '{"text": "Run check?", "action": "check", "args": {"amount": 1}, "digest": "2afe0a713f424258fc235768dd934aa0"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "055539df4a0b804c58caf46c0cd2941a", "the action''s name": "24b6ad85e70bbbdf9b45502ab0110fcf", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "b62feac4e928c044f6519d4ea6828e9a"}', NULL, 'apijob', 'cancelled', NULL, '', false, NULL, 'fa74f778133bacbb0dc2a9f6878cb21d', '', 'The rule "checked" would have approved this. A no or an edit pauses it.', NULL);
INSERT INTO public.sayso_inputs VALUES ('waiting', '{"amount": 1}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('half', '{"amount": 450}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('failed', '{"amount": 3}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('declined', '{"amount": 4}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('ticket', '{"ticket_id": "ticket", "body": "Please refund order 5000"}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('external', '{"interrupt": "Deploy?", "response_schema": {"type": "boolean"}}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('tipped', '{"action": {"name": "tip", "args": {"amount": 6}}}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('checked', '{"action": {"name": "check", "args": {"amount": 1}}}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('queued', '{"ticket_id": "queued", "body": "Please refund order 5001"}', NULL, NULL, NULL);
INSERT INTO public.sayso_install VALUES ('job_schema', 'dbos');
INSERT INTO public.sayso_install VALUES ('slack_team', 'T0SANDBOX');
INSERT INTO public.sayso_install VALUES ('slack_token', 'a7405465eda975ce1914b6bc0b300ee3');
INSERT INTO public.sayso_install VALUES ('rules', 'e62fbdc04962723f85d716e0f58e16db');
INSERT INTO public.sayso_ledger_entries VALUES ('ad7f145c3fbe1c1a', 1, '2026-12-31 12:03:56.922569+00', '{"amount": "6"}');
INSERT INTO public.sayso_ledgers VALUES ('ad7f145c3fbe1c1a', 'tips', 'c01d3bb8bbbc1312b283864668ce51ec', '8bc16b72bf2df56d61b9531409e00b4f', false, NULL);
INSERT INTO public.sayso_ledgers VALUES ('768ebfed99e597a8', 'checked', '8db0c1e9e5e9a33a4b01844b172e8819', 'cad1d4feb99dd952000457e2f37de26c', true, 'rule_paused:gate_aa081edbd46a4f834cfb6b63:0');
INSERT INTO public.sayso_messages VALUES ('card:gate_fab4f5c05f2e93fb2b19d6c6:C0APPROVALS', 'card', 'C0APPROVALS', 'waiting', 'gate_fab4f5c05f2e93fb2b19d6c6', NULL, '{}', 'sent', 1798718635.6551023, '1798718635.665755', 'http://127.0.0.1:42387/archives/C0APPROVALS/p1798718635665755', NULL, 'slack', '5084dafe77784b190081c69586c24e9649415fbbe1624bf11a878cb95060a928', NULL, 1798718635.6551023);
INSERT INTO public.sayso_messages VALUES ('card:gate_e4297e6953bab60c8cd6e507:C0APPROVALS', 'card', 'C0APPROVALS', 'half', 'gate_e4297e6953bab60c8cd6e507', NULL, '{}', 'sent', 1798718635.7995923, '1798718635.801768', 'http://127.0.0.1:42387/archives/C0APPROVALS/p1798718635801768', NULL, 'slack', '49e0779b523ad87632b20c71be6204625dcfcfea3fd19c12f058839c346acc07', NULL, 1798718635.9174836);
INSERT INTO public.sayso_messages VALUES ('failure:failed:1', 'failure', 'C0APPROVALS', 'failed', 'gate_56f7320b7a2547801b9c253b', 'card:gate_56f7320b7a2547801b9c253b:C0APPROVALS', '{"error": "RuntimeError: The bank is closed", "number": 1, "by": null, "ended": false}', 'sent', 1798718636.1734824, '1798718636.175334', 'http://127.0.0.1:42387/archives/C0APPROVALS/p1798718636175334?thread_ts=1798718636.010663&cid=C0APPROVALS', NULL, 'slack', 'e80aed1e24587c9cef6d8571f0eb5581f1946daddfd9f5d5274e079084725c99', NULL, 1798718636.1734824);
INSERT INTO public.sayso_messages VALUES ('card:gate_aa081edbd46a4f834cfb6b63:C0APPROVALS', 'card', 'C0APPROVALS', 'checked', 'gate_aa081edbd46a4f834cfb6b63', NULL, '{}', 'sent', 1798718637.0144205, '1798718637.016074', 'http://127.0.0.1:42387/archives/C0APPROVALS/p1798718637016074', NULL, 'slack', 'bd2696e82cd1c24743babd8b3eb3af69e290c593e204676c505b5cbfcc337191', NULL, 1798718637.0144205);
INSERT INTO public.sayso_messages VALUES ('card:gate_56f7320b7a2547801b9c253b:C0APPROVALS', 'card', 'C0APPROVALS', 'failed', 'gate_56f7320b7a2547801b9c253b', NULL, '{}', 'sent', 1798718636.0040646, '1798718636.010663', 'http://127.0.0.1:42387/archives/C0APPROVALS/p1798718636010663', NULL, 'slack', '1c56d7b68a4f142fb44e3718e0176a90bd31640c3f2a0a2c216364189cc121c5', NULL, 1798718636.2499247);
INSERT INTO public.sayso_messages VALUES ('card:gate_bdf1102c0b3daf8446006599:C0APPROVALS', 'card', 'C0APPROVALS', 'declined', 'gate_bdf1102c0b3daf8446006599', NULL, '{}', 'sent', 1798718636.4138942, '1798718636.417240', 'http://127.0.0.1:42387/archives/C0APPROVALS/p1798718636417240', NULL, 'slack', '502335b16d46de2c4af440bf98f95ea68b1a1e8b05394245691f15429ea1f00f', NULL, 1798718636.6187158);
INSERT INTO public.sayso_messages VALUES ('card:gate_e3c26a10eeaa9afda8919340:C0APPROVALS', 'card', 'C0APPROVALS', 'declined', 'gate_e3c26a10eeaa9afda8919340', NULL, '{}', 'sent', 1798718636.6445687, '1798718636.646480', 'http://127.0.0.1:42387/archives/C0APPROVALS/p1798718636646480', NULL, 'slack', '489e76e913521423a3dd19cb9bc53b34f3f8f7e80d7e60f49cdb7d7ad4a1dd2f', NULL, 1798718636.6445687);
INSERT INTO public.sayso_messages VALUES ('card:gate_003212e54326b1b3677fa578:C0APPROVALS', 'card', 'C0APPROVALS', 'ticket', 'gate_003212e54326b1b3677fa578', NULL, '{}', 'sent', 1798718636.8192172, '1798718636.821983', 'http://127.0.0.1:42387/archives/C0APPROVALS/p1798718636821983', NULL, 'slack', '3097131c50fe2cc5ddd468c8b5455a29996700a2d3b04d57e376ea6314cff365', NULL, 1798718636.8192172);
INSERT INTO public.sayso_messages VALUES ('card:gate_7cb4f9673cf106266d834136:C0APPROVALS', 'card', 'C0APPROVALS', 'external', 'gate_7cb4f9673cf106266d834136', NULL, '{}', 'sent', 1798718636.9071286, '1798718636.909835', 'http://127.0.0.1:42387/archives/C0APPROVALS/p1798718636909835', NULL, 'slack', 'f45c0eb05d8a5ca44683ab4b883b1cc28866e079f8db5dd8f13a38e0e54fac39', NULL, 1798718636.9071286);
INSERT INTO public.sayso_messages VALUES ('outcome:gate_aa081edbd46a4f834cfb6b63:1:cancelled:0:True', 'outcome', 'C0APPROVALS', 'checked', 'gate_aa081edbd46a4f834cfb6b63', 'card:gate_aa081edbd46a4f834cfb6b63:C0APPROVALS', '{"status": "cancelled", "text": null, "error": null, "action": "done", "by": "U0ALICE", "cause": "declined", "at_work": false}', 'owed', NULL, NULL, NULL, NULL, 'slack', NULL, NULL, NULL);
INSERT INTO public.sayso_messages VALUES ('rule_paused:gate_aa081edbd46a4f834cfb6b63:0', 'rule_paused', 'C0APPROVALS', NULL, 'gate_aa081edbd46a4f834cfb6b63', NULL, '{"rule": "checked", "by": "U0ALICE", "was_edited": false, "resumed": false, "resumed_by": null}', 'sent', 1798718637.112192, '1798718637.113926', 'http://127.0.0.1:42387/archives/C0APPROVALS/p1798718637113926', NULL, 'slack', '77d5cc431f85ffde9b3335b87aee95c89306d6c1f9870b3e665b983d316e03c8', NULL, 1798718637.112192);
INSERT INTO public.sayso_requests VALUES ('digest:2026-12-31T09:00:00', '');
INSERT INTO public.sayso_requests VALUES ('dcf0d708540c45643763f2b81dbc9adb', 'waiting');
INSERT INTO public.sayso_requests VALUES ('fd663f5cb96967d414b79b69047e7c0c', 'half');
INSERT INTO public.sayso_requests VALUES ('d878e2690db626f18ca2724368e6bc1b', 'failed');
INSERT INTO public.sayso_requests VALUES ('75ceff33a83f890b679bdf7d3cd8ce8f', 'declined');
INSERT INTO public.sayso_requests VALUES ('7ddb13a99b887aa1244545403026ed34', 'ticket');
INSERT INTO public.sayso_requests VALUES ('f653c7fb104e701647f052bffeae05e6', 'external');
INSERT INTO public.sayso_requests VALUES ('dccb2eccaff2f6001781d11bd8462f71', '');
INSERT INTO public.sayso_requests VALUES ('464c2697c64b3f6173268428d6ef896e', 'tipped');
INSERT INTO public.sayso_requests VALUES ('242fce1b57bf8d3a2c35bef147b1d463', 'checked');
INSERT INTO public.sayso_requests VALUES ('642ab285016a9a0aa9000e953be06ff6', 'queued');
INSERT INTO public.sayso_runs VALUES ('waiting', 'pay', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f205124-0b71-6a26-8000-357165574f39', NULL, '', '', false, '2026-12-31 12:03:55.421549+00', '2026-12-31 12:03:55.547294+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 12:03:55.495025+00', 0);
INSERT INTO public.sayso_runs VALUES ('half', 'pay', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f205124-0d7d-696c-8000-f79c28554c66', NULL, '', '', false, '2026-12-31 12:03:55.677785+00', '2026-12-31 12:03:55.749936+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 12:03:55.719737+00', 0);
INSERT INTO public.sayso_runs VALUES ('failed', 'pay', 'failed', NULL, NULL, 'RuntimeError: The bank is closed', 1, 1, 2, 1, true, '1f205124-0fa9-64c5-8000-3dfc1163ece1', NULL, 'C0APPROVALS', '', false, '2026-12-31 12:03:55.930306+00', '2026-12-31 12:03:56.106885+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 12:03:56.054849+00', 0);
INSERT INTO public.sayso_runs VALUES ('declined', 'pay', 'waiting', NULL, NULL, NULL, 1, 2, 2, 0, true, '1f205124-1513-6b4b-8001-271060eb201a', NULL, '', '', false, '2026-12-31 12:03:56.185675+00', '2026-12-31 12:03:56.540777+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 12:03:56.504202+00', 0);
INSERT INTO public.sayso_runs VALUES ('ticket', 'triage', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f205124-171d-68d7-8003-f5fe40872047', NULL, '', '', false, '2026-12-31 12:03:56.660874+00', '2026-12-31 12:03:56.762693+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 12:03:56.702466+00', 0);
INSERT INTO public.sayso_runs VALUES ('external', 'api', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, NULL, NULL, '', '', false, '2026-12-31 12:03:56.853606+00', '2026-12-31 12:03:56.853606+00', 'external', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 12:03:56.853606+00', 0);
INSERT INTO public.sayso_runs VALUES ('tipped', 'api', 'running', NULL, NULL, NULL, 1, 1, 2, 0, true, NULL, NULL, 'C0APPROVALS', 'tips', false, '2026-12-31 12:03:56.922569+00', '2026-12-31 12:03:56.922569+00', 'external', NULL, 0, 0, NULL, false, 'apijob', NULL, NULL, '2026-12-31 12:03:56.922569+00', 1);
INSERT INTO public.sayso_runs VALUES ('checked', 'api', 'cancelled', NULL, NULL, NULL, 1, 1, 1, 0, true, NULL, NULL, '', '', false, '2026-12-31 12:03:56.95822+00', '2026-12-31 12:03:57.044498+00', 'external', NULL, 0, 0, NULL, false, 'apijob', NULL, NULL, '2026-12-31 12:03:56.95822+00', 0);
INSERT INTO public.sayso_runs VALUES ('queued', 'triage', 'queued', NULL, NULL, NULL, 1, 0, 0, 0, true, NULL, NULL, '', '', false, '2026-12-31 12:03:58.124121+00', '2026-12-31 12:03:58.124121+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, NULL, 0);
INSERT INTO public.sayso_tallies VALUES ('C0APPROVALS', 'large', false, 1);
INSERT INTO public.sayso_tallies VALUES ('C0APPROVALS', '', false, 4);
INSERT INTO public.sayso_tallies VALUES ('C0APPROVALS', 'checked', false, 0);
INSERT INTO public.sayso_version VALUES ('0003');
SELECT pg_catalog.setval('public.sayso_audit_number_seq', 45, true);
SELECT pg_catalog.setval('public.sayso_gates_number_seq', 9, true);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_pkey PRIMARY KEY (version_id);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_version_name_key UNIQUE (version_name);
ALTER TABLE ONLY dbos.dbos_migrations
    ADD CONSTRAINT dbos_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY dbos.durable_object_state
    ADD CONSTRAINT durable_object_state_pkey PRIMARY KEY (application_name, object_name, object_id, key);
ALTER TABLE ONLY dbos.event_dispatch_kv
    ADD CONSTRAINT event_dispatch_kv_pkey PRIMARY KEY (service_name, workflow_fn_name, key);
ALTER TABLE ONLY dbos.external_objects
    ADD CONSTRAINT external_objects_pkey PRIMARY KEY (store_id, object_key);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (message_uuid);
ALTER TABLE ONLY dbos.operation_outputs
    ADD CONSTRAINT operation_outputs_pkey PRIMARY KEY (workflow_uuid, function_id);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_name_key UNIQUE (name);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (queue_id);
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (workflow_uuid, key, "offset");
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_pkey PRIMARY KEY (workflow_uuid, function_id, key);
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (workflow_uuid, key);
ALTER TABLE ONLY dbos.workflow_input
    ADD CONSTRAINT workflow_input_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_output
    ADD CONSTRAINT workflow_output_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_pkey PRIMARY KEY (schedule_id);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_schedule_name_key UNIQUE (schedule_name);
ALTER TABLE ONLY dbos.workflow_status
    ADD CONSTRAINT workflow_status_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY public.checkpoint_blobs
    ADD CONSTRAINT checkpoint_blobs_pkey PRIMARY KEY (thread_id, checkpoint_ns, channel, version);
ALTER TABLE ONLY public.checkpoint_migrations
    ADD CONSTRAINT checkpoint_migrations_pkey PRIMARY KEY (v);
ALTER TABLE ONLY public.checkpoint_writes
    ADD CONSTRAINT checkpoint_writes_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id, task_id, idx);
ALTER TABLE ONLY public.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id);
ALTER TABLE ONLY public.sayso_audit
    ADD CONSTRAINT sayso_audit_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.sayso_gates
    ADD CONSTRAINT sayso_gates_id_key UNIQUE (id);
ALTER TABLE ONLY public.sayso_gates
    ADD CONSTRAINT sayso_gates_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.sayso_inputs
    ADD CONSTRAINT sayso_inputs_pkey PRIMARY KEY (thread_id);
ALTER TABLE ONLY public.sayso_install
    ADD CONSTRAINT sayso_install_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.sayso_ledger_entries
    ADD CONSTRAINT sayso_ledger_entries_pkey PRIMARY KEY (ledger_id, number);
ALTER TABLE ONLY public.sayso_ledgers
    ADD CONSTRAINT sayso_ledgers_matching_key UNIQUE (matching);
ALTER TABLE ONLY public.sayso_ledgers
    ADD CONSTRAINT sayso_ledgers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sayso_messages
    ADD CONSTRAINT sayso_messages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sayso_open_lists
    ADD CONSTRAINT sayso_open_lists_pkey PRIMARY KEY (user_id, surface);
ALTER TABLE ONLY public.sayso_replicas
    ADD CONSTRAINT sayso_replicas_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sayso_requests
    ADD CONSTRAINT sayso_requests_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.sayso_runs
    ADD CONSTRAINT sayso_runs_pkey PRIMARY KEY (thread_id);
ALTER TABLE ONLY public.sayso_tallies
    ADD CONSTRAINT sayso_tallies_pkey PRIMARY KEY (channel, rule, escalated);
ALTER TABLE ONLY public.sayso_version
    ADD CONSTRAINT sayso_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.triage_claims
    ADD CONSTRAINT triage_claims_pkey PRIMARY KEY (payment_id, refunds_before);
ALTER TABLE ONLY public.triage_register
    ADD CONSTRAINT triage_register_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.triage_reservations
    ADD CONSTRAINT triage_reservations_pkey PRIMARY KEY (ticket_id, payment_id);
ALTER TABLE ONLY public.triage_sample_refunds
    ADD CONSTRAINT triage_sample_refunds_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.triage_tasks
    ADD CONSTRAINT triage_tasks_pkey PRIMARY KEY (id);
CREATE INDEX idx_application_versions_owner_timestamp ON dbos.application_versions USING btree (application_name, version_timestamp DESC);
CREATE INDEX idx_application_versions_timestamp ON dbos.application_versions USING btree (version_timestamp DESC);
CREATE INDEX idx_external_objects_store_created_at ON dbos.external_objects USING btree (store_id, created_at);
CREATE INDEX idx_operation_outputs_completed_at_function_name_v2 ON dbos.operation_outputs USING btree (completed_at_epoch_ms, function_name) INCLUDE (application_name);
CREATE INDEX idx_operation_outputs_retention ON dbos.operation_outputs USING btree (retention_timestamp);
CREATE INDEX idx_workflow_input_retention ON dbos.workflow_input USING btree (retention_timestamp);
CREATE INDEX idx_workflow_output_retention ON dbos.workflow_output USING btree (retention_timestamp);
CREATE INDEX idx_workflow_status_archive_pending ON dbos.workflow_status USING btree (application_name, completed_at, workflow_uuid) WHERE (archive_pending IS TRUE);
CREATE INDEX idx_workflow_status_attributes ON dbos.workflow_status USING gin (attributes) WHERE (attributes IS NOT NULL);
CREATE INDEX idx_workflow_status_completed_at ON dbos.workflow_status USING btree (completed_at) WHERE (completed_at IS NOT NULL);
CREATE INDEX idx_workflow_status_deadline_v2 ON dbos.workflow_status USING btree (workflow_deadline_epoch_ms) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text, 'DELAYED'::text, 'SUSPENDED'::text])) AND (workflow_deadline_epoch_ms IS NOT NULL));
CREATE INDEX idx_workflow_status_delayed ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'DELAYED'::text);
CREATE INDEX idx_workflow_status_failed ON dbos.workflow_status USING btree (status, created_at) WHERE (status = ANY (ARRAY['ERROR'::text, 'CANCELLED'::text, 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'::text]));
CREATE INDEX idx_workflow_status_forked_from ON dbos.workflow_status USING btree (forked_from) WHERE (forked_from IS NOT NULL);
CREATE INDEX idx_workflow_status_in_flight_v2 ON dbos.workflow_status USING btree (queue_name, status, priority, created_at) INCLUDE (application_name) WHERE (status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text]));
CREATE INDEX idx_workflow_status_object ON dbos.workflow_status USING btree (object_name, created_at) INCLUDE (application_name) WHERE (object_name IS NOT NULL);
CREATE INDEX idx_workflow_status_object_id ON dbos.workflow_status USING btree (object_id, created_at) INCLUDE (application_name) WHERE (object_id IS NOT NULL);
CREATE INDEX idx_workflow_status_parent_workflow_id ON dbos.workflow_status USING btree (parent_workflow_id) WHERE (parent_workflow_id IS NOT NULL);
CREATE INDEX idx_workflow_status_partition_dequeue_v3 ON dbos.workflow_status USING btree (queue_name, status, queue_partition_key, priority, created_at, workflow_uuid) INCLUDE (application_name) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text])) AND (queue_partition_key IS NOT NULL));
CREATE INDEX idx_workflow_status_pending ON dbos.workflow_status USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX idx_workflow_status_rate_limited ON dbos.workflow_status USING btree (queue_name, started_at_epoch_ms) WHERE (rate_limited = true);
CREATE INDEX idx_workflow_status_schedule_name ON dbos.workflow_status USING btree (schedule_name) WHERE (schedule_name IS NOT NULL);
CREATE INDEX idx_workflow_status_started_at ON dbos.workflow_status USING btree (started_at_epoch_ms) WHERE (started_at_epoch_ms IS NOT NULL);
CREATE INDEX idx_workflow_status_suspended ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'SUSPENDED'::text);
CREATE INDEX idx_workflow_topic ON dbos.notifications USING btree (destination_uuid, topic);
CREATE UNIQUE INDEX uq_application_versions_owner_version ON dbos.application_versions USING btree (application_name, version_name) WHERE (application_name IS NOT NULL);
CREATE UNIQUE INDEX uq_application_versions_unclaimed_version ON dbos.application_versions USING btree (version_name) WHERE (application_name IS NULL);
CREATE UNIQUE INDEX uq_workflow_status_dedup_id ON dbos.workflow_status USING btree (queue_name, deduplication_id) WHERE (deduplication_id IS NOT NULL);
CREATE INDEX workflow_status_created_at_index ON dbos.workflow_status USING btree (created_at);
CREATE INDEX checkpoint_blobs_thread_id_idx ON public.checkpoint_blobs USING btree (thread_id);
CREATE INDEX checkpoint_writes_thread_id_idx ON public.checkpoint_writes USING btree (thread_id);
CREATE INDEX checkpoints_thread_id_idx ON public.checkpoints USING btree (thread_id);
CREATE INDEX ix_triage_register_at ON public.triage_register USING btree (at);
CREATE INDEX ix_triage_reservations_at ON public.triage_reservations USING btree (at);
CREATE INDEX ix_triage_reservations_customer ON public.triage_reservations USING btree (customer);
CREATE INDEX ix_triage_sample_refunds_payment_id ON public.triage_sample_refunds USING btree (payment_id);
CREATE INDEX ix_triage_tasks_created_at ON public.triage_tasks USING btree (created_at);
CREATE INDEX ix_triage_tasks_due_at ON public.triage_tasks USING btree (due_at);
CREATE INDEX ix_triage_tasks_ticket_id ON public.triage_tasks USING btree (ticket_id);
CREATE INDEX sayso_audit_by_actor ON public.sayso_audit USING btree (actor, number);
CREATE INDEX sayso_audit_by_run ON public.sayso_audit USING btree (thread_id, number);
CREATE INDEX sayso_audit_by_time ON public.sayso_audit USING btree (at);
CREATE INDEX sayso_gates_by_audience ON public.sayso_gates USING btree (status, rule, escalated, number);
CREATE INDEX sayso_gates_by_decided_at ON public.sayso_gates USING btree (decided_at);
CREATE INDEX sayso_gates_by_due_at ON public.sayso_gates USING btree (due_at);
CREATE INDEX sayso_gates_by_group ON public.sayso_gates USING btree (run_group, status, number);
CREATE INDEX sayso_gates_by_policy ON public.sayso_gates USING btree (status, policy);
CREATE INDEX sayso_gates_by_requester ON public.sayso_gates USING btree (requested_by, status, number);
CREATE INDEX sayso_gates_by_run ON public.sayso_gates USING btree (thread_id, number);
CREATE INDEX sayso_gates_by_spot_check ON public.sayso_gates USING btree (spot_check, number);
CREATE INDEX sayso_gates_by_status ON public.sayso_gates USING btree (status, number);
CREATE INDEX sayso_ledger_entries_by_time ON public.sayso_ledger_entries USING btree (ledger_id, at, number);
CREATE INDEX sayso_messages_by_problem ON public.sayso_messages USING btree (problem);
CREATE INDEX sayso_messages_by_run ON public.sayso_messages USING btree (thread_id);
CREATE INDEX sayso_messages_by_state ON public.sayso_messages USING btree (state);
CREATE INDEX sayso_messages_by_tried_at ON public.sayso_messages USING btree (tried_at);
CREATE INDEX sayso_messages_by_ts ON public.sayso_messages USING btree (ts);
CREATE INDEX sayso_runs_by_caller_id ON public.sayso_runs USING btree (caller_id);
CREATE INDEX sayso_runs_by_status ON public.sayso_runs USING btree (status, updated_at);
CREATE TRIGGER dbos_notifications_trigger AFTER INSERT ON dbos.notifications FOR EACH ROW EXECUTE FUNCTION dbos.notifications_function();
CREATE TRIGGER sayso_audit_no_delete BEFORE DELETE ON public.sayso_audit FOR EACH ROW EXECUTE FUNCTION public.sayso_refuse();
CREATE TRIGGER sayso_audit_no_rewrite BEFORE UPDATE OF content ON public.sayso_audit FOR EACH ROW WHEN ((new.content IS NOT NULL)) EXECUTE FUNCTION public.sayso_refuse();
CREATE TRIGGER sayso_audit_no_truncate BEFORE TRUNCATE ON public.sayso_audit FOR EACH STATEMENT EXECUTE FUNCTION public.sayso_refuse();
CREATE TRIGGER sayso_audit_no_update BEFORE UPDATE OF number, at, event, thread_id, gate_id, actor, detail ON public.sayso_audit FOR EACH ROW EXECUTE FUNCTION public.sayso_refuse();
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_destination_uuid_fkey FOREIGN KEY (destination_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;