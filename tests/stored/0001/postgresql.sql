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
    question json NOT NULL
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
    context json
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
    problem text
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
    updated_at timestamp with time zone NOT NULL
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
ALTER TABLE ONLY public.sayso_audit ALTER COLUMN number SET DEFAULT nextval('public.sayso_audit_number_seq'::regclass);
ALTER TABLE ONLY public.sayso_gates ALTER COLUMN number SET DEFAULT nextval('public.sayso_gates_number_seq'::regclass);
INSERT INTO dbos.application_versions VALUES ('52087185-25c8-46c5-9576-3a5e1555f70f', 'jobs-1', 1798232770195, 1798232770195, 'sayso');
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.queues VALUES ('655a6e14-a959-4947-bfea-bc507dd49d9f', 'runs', NULL, 16, NULL, NULL, true, true, 1, 1798232770155, 1798232770154, 'sayso', 1, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('ed10ed36-e2d2-4928-b0d2-ebfb407b8288', 'slack', NULL, 256, NULL, NULL, true, true, 1, 1798232770171, 1798232770170, 'sayso', 1, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES ('18f49b2d5ef8746a-98c44289', '{"namedArgs":{},"positionalArgs":["post","card:gate_ebc2d0d3b7613704df858baa:C0APPROVALS","C0APPROVALS",2]}', 1798232770398);
INSERT INTO dbos.workflow_input VALUES ('18f49b2d665e9445-782f7709', '{"namedArgs":{},"positionalArgs":["post","card:gate_e33d5537335fdf67758421ca:C0APPROVALS","C0APPROVALS",2]}', 1798232770524);
INSERT INTO dbos.workflow_input VALUES ('18f49b2d7859e6d1-0146e66f', '{"namedArgs":{},"positionalArgs":["post","card:gate_a1c004be2ef22f7e576da51f:C0APPROVALS","C0APPROVALS",2]}', 1798232770825);
INSERT INTO dbos.workflow_input VALUES ('18f49b2d7f1fc664-f206c733', '{"namedArgs":{},"positionalArgs":["post","failure:failed:1","C0APPROVALS",1]}', 1798232770937);
INSERT INTO dbos.workflow_input VALUES ('18f49b2d8389c600-ecf22d0c', '{"namedArgs":{},"positionalArgs":["post","card:gate_cf215f1fbae94c87650b74a1:C0APPROVALS","C0APPROVALS",2]}', 1798232771012);
INSERT INTO dbos.workflow_input VALUES ('18f49b2d8acda717-86d6ddcf', '{"namedArgs":{},"positionalArgs":["post","card:gate_6309208f959a3634f145144f:C0APPROVALS","C0APPROVALS",2]}', 1798232771135);
INSERT INTO dbos.workflow_input VALUES ('18f49b2d9484cc80-65556f83', '{"namedArgs":{},"positionalArgs":["post","card:gate_dbfc290cff3b80b7796e4a27:C0APPROVALS","C0APPROVALS",2]}', 1798232771297);
INSERT INTO dbos.workflow_input VALUES ('18f49b2dbc9eb4f6-5ddd3dfb', '{"namedArgs":{},"positionalArgs":["advance","queued","queued",1]}', 1798232771975);
INSERT INTO dbos.workflow_output VALUES ('18f49b2d5ef8746a-98c44289', 'null', NULL, 1798232770485);
INSERT INTO dbos.workflow_output VALUES ('18f49b2d665e9445-782f7709', 'null', NULL, 1798232770588);
INSERT INTO dbos.workflow_output VALUES ('18f49b2d7859e6d1-0146e66f', 'null', NULL, 1798232770868);
INSERT INTO dbos.workflow_output VALUES ('18f49b2d7f1fc664-f206c733', 'null', NULL, 1798232770991);
INSERT INTO dbos.workflow_output VALUES ('18f49b2d8389c600-ecf22d0c', 'null', NULL, 1798232771066);
INSERT INTO dbos.workflow_output VALUES ('18f49b2d8acda717-86d6ddcf', 'null', NULL, 1798232771182);
INSERT INTO dbos.workflow_output VALUES ('18f49b2d9484cc80-65556f83', 'null', NULL, 1798232771344);
INSERT INTO dbos.workflow_schedules VALUES ('74dc5464-cba9-4c0a-970a-c7be56305f77', 'digest', 'tick', NULL, '0 9 * * *', 'ACTIVE', '"digest"', NULL, false, 'UTC', NULL, 'sayso', NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f49b2d5ef8746a-98c44289', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, '0efd42b7fd5d42219837837affa24df0', 1798232770398, 1798232770485, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798232770427, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798232770485, 'null', NULL, NULL, false, 'sayso', 'f171a99c-f4fd-4b00-9448-ce11b22bf1aa', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f49b2d665e9445-782f7709', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, '0efd42b7fd5d42219837837affa24df0', 1798232770523, 1798232770588, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798232770549, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798232770588, 'null', NULL, NULL, false, 'sayso', 'ca4c97d9-487d-495d-964b-5df4381ad90d', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f49b2d7859e6d1-0146e66f', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, '0efd42b7fd5d42219837837affa24df0', 1798232770823, 1798232770868, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798232770843, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798232770868, 'null', NULL, NULL, false, 'sayso', '1902beed-7d4d-42cb-bfa9-435b7b796d58', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f49b2d7f1fc664-f206c733', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, '0efd42b7fd5d42219837837affa24df0', 1798232770937, 1798232770991, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798232770962, NULL, 1, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798232770991, 'null', NULL, NULL, false, 'sayso', 'fcd7d19d-7912-4f4c-9d5c-ffe9683f0118', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f49b2d8389c600-ecf22d0c', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, '0efd42b7fd5d42219837837affa24df0', 1798232771011, 1798232771066, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798232771025, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798232771066, 'null', NULL, NULL, false, 'sayso', '957fa622-5a0a-419b-adf2-44b45f2e1d12', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f49b2d8acda717-86d6ddcf', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, '0efd42b7fd5d42219837837affa24df0', 1798232771133, 1798232771182, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798232771150, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798232771182, 'null', NULL, NULL, false, 'sayso', 'e616485f-4687-4c70-90f5-11ca3adbff35', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f49b2d9484cc80-65556f83', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, '0efd42b7fd5d42219837837affa24df0', 1798232771296, 1798232771344, 'jobs-1', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798232771311, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798232771344, 'null', NULL, NULL, false, 'sayso', '684d5b62-4879-49b2-8336-2a9ba5c86fc1', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f49b2dbc9eb4f6-5ddd3dfb', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798232771974, 1798232771974, 'jobs-1', NULL, NULL, NULL, 0, 'runs', NULL, NULL, NULL, NULL, NULL, 1, 'queued', NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'sayso', '55fdd204-1a55-439d-980d-d75febee53d7', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkpoint_blobs VALUES ('waiting', '', '__start__', '00000000000000000000000000000001.0.23414385138689398', 'msgpack', '\x81a6616d6f756e7401');
INSERT INTO public.checkpoint_blobs VALUES ('half', '', '__start__', '00000000000000000000000000000001.0.5438177072312498', 'msgpack', '\x81a6616d6f756e74cd01c2');
INSERT INTO public.checkpoint_blobs VALUES ('failed', '', '__start__', '00000000000000000000000000000001.0.6096495585008413', 'msgpack', '\x81a6616d6f756e7403');
INSERT INTO public.checkpoint_blobs VALUES ('failed', '', 'first', '00000000000000000000000000000003.0.9056539457264119', 'msgpack', '\x88a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f613163303034626532656632326637653537366461353166');
INSERT INTO public.checkpoint_blobs VALUES ('declined', '', '__start__', '00000000000000000000000000000001.0.49771395573076715', 'msgpack', '\x81a6616d6f756e7404');
INSERT INTO public.checkpoint_blobs VALUES ('declined', '', 'first', '00000000000000000000000000000003.0.1484532491704229', 'msgpack', '\xc7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f636632313566316662616539346338373635306237346131');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', '__start__', '00000000000000000000000000000001.0.4978681158202869', 'msgpack', '\x82a97469636b65745f6964a67469636b6574a4626f6479b8506c6561736520726566756e64206f726465722035303030');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', 'reading', '00000000000000000000000000000003.0.7123287246045893', 'msgpack', '\x86a6696e74656e74ae726566756e645f72657175657374a6616d6f756e74c0aa63757272656e6369657390ae616d6f756e745f756e636c656172c2a66f726465727391a435303030a770726f626c656dc0');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', 'plan', '00000000000000000000000000000004.0.24530283610524362', 'msgpack', '\x85a86465636973696f6ea361736ba7726561736f6e7392d928526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2ed943546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea77061796d656e748aa26964ab73616d706c655f35303030a56f72646572a435303030a6656d61696c7391b8637573746f6d657235303030406578616d706c652e636f6da6616d6f756e74a63132302e3030a863757272656e6379a3555344a7706169645f6f6eaa323032362d31322d3230a86469737075746564c2a7726566756e647390a375726cc0a673616d706c65c3a6616d6f756e74a63132302e3030ad6f746865725f6d61746368657390');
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
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f200a70-2841-6f47-bfff-d66f26843890', 'c1ff4fa7-607d-11af-bf4a-56c649ab5bba', 0, 'amount', 'msgpack', '\x01', '');
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f200a70-2841-6f47-bfff-d66f26843890', 'c1ff4fa7-607d-11af-bf4a-56c649ab5bba', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f200a70-284b-68b9-8000-9aea1cf42915', '1bee8b61-0447-3886-d47f-12b4011def5f', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920313fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7401a26964d9206439306535323533376135653430653631393031616139336130353730653238af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f200a70-2996-68e6-bfff-64a884ca2de1', '9d704482-d3b8-8832-53f3-e65e64f0d0a7', 0, 'amount', 'msgpack', '\xcd01c2', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f200a70-2996-68e6-bfff-64a884ca2de1', '9d704482-d3b8-8832-53f3-e65e64f0d0a7', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f200a70-2999-6566-8000-f1eb8b71329f', 'ced56b8e-458b-c7b6-4542-5648da2d085d', -3, '__interrupt__', 'msgpack', '\x91c78c0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea8506179203435303fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e74cd01c2a26964d9203736666433343831313331363636323637313039373764616339353530333366af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f200a70-2c6c-679d-bfff-b4d22cbfbac2', 'a8e525cf-6a68-3ffa-c22f-ca99c641b423', 0, 'amount', 'msgpack', '\x03', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f200a70-2c6c-679d-bfff-b4d22cbfbac2', 'a8e525cf-6a68-3ffa-c22f-ca99c641b423', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f200a70-2c6f-6669-8000-862e0db6c5b8', '26df9624-5996-66b1-9f62-6d5749812523', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920333fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7403a26964d9203130363633383066333937633962613032363035396161653538333466343466af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f200a70-2c6f-6669-8000-862e0db6c5b8', '26df9624-5996-66b1-9f62-6d5749812523', -4, '__resume__', 'msgpack', '\x9188a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f613163303034626532656632326637653537366461353166', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f200a70-2c6f-6669-8000-862e0db6c5b8', '26df9624-5996-66b1-9f62-6d5749812523', 1, 'first', 'msgpack', '\x88a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f613163303034626532656632326637653537366461353166', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f200a70-2c6f-6669-8000-862e0db6c5b8', '26df9624-5996-66b1-9f62-6d5749812523', 2, 'branch:to:confirm', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f200a70-2d76-6f32-8001-1027364f8607', 'f0eed766-d77a-4f28-486b-43166beaab01', 0, 'branch:to:act', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f200a70-2d7f-6d6a-8002-c5fb94708ab1', '078a7c97-5ab8-92ed-3b4e-4223464c36dc', -1, '__error__', 'msgpack', '\xd92252756e74696d654572726f7228275468652062616e6b20697320636c6f7365642729', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f200a70-2e4b-6c75-bfff-fa375aa220f4', '5af0d206-e746-8414-e83b-e7c3cd4eaf1a', 0, 'amount', 'msgpack', '\x04', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f200a70-2e4b-6c75-bfff-fa375aa220f4', '5af0d206-e746-8414-e83b-e7c3cd4eaf1a', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f200a70-2e4f-6ed3-8000-3e5497120981', 'bded222b-f450-2062-0e65-2da22aca2574', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920343fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7404a26964d9203636643866616664396561393538373430333137333338386635333362613066af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f200a70-2e4f-6ed3-8000-3e5497120981', 'bded222b-f450-2062-0e65-2da22aca2574', -4, '__resume__', 'msgpack', '\x91c7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f636632313566316662616539346338373635306237346131', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f200a70-2e4f-6ed3-8000-3e5497120981', 'bded222b-f450-2062-0e65-2da22aca2574', 1, 'first', 'msgpack', '\xc7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f636632313566316662616539346338373635306237346131', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f200a70-2e4f-6ed3-8000-3e5497120981', 'bded222b-f450-2062-0e65-2da22aca2574', 2, 'branch:to:confirm', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f200a70-2f63-6ff4-8001-a492e6aa78aa', 'cfdac603-8123-898a-84ac-8b814aa6843c', -3, '__interrupt__', 'msgpack', '\x91c76b0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c7565b254656c6c2074686520637573746f6d65723fa26964d9206535363338623230653736656135663863343332393732636432626130356131af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f200a70-302c-6505-bfff-945786911c73', '9686b17f-adad-c152-fda7-129db271b077', 0, 'ticket_id', 'msgpack', '\xa67469636b6574', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f200a70-302c-6505-bfff-945786911c73', '9686b17f-adad-c152-fda7-129db271b077', 1, 'body', 'msgpack', '\xb8506c6561736520726566756e64206f726465722035303030', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f200a70-302c-6505-bfff-945786911c73', '9686b17f-adad-c152-fda7-129db271b077', 2, 'branch:to:classify', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f200a70-302e-65f1-8000-0344bbbf16db', 'b2a1efa8-26e9-dc0b-1070-4063e5dd4ea4', 0, 'reading', 'msgpack', '\x86a6696e74656e74ae726566756e645f72657175657374a6616d6f756e74c0aa63757272656e6369657390ae616d6f756e745f756e636c656172c2a66f726465727391a435303030a770726f626c656dc0', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f200a70-302e-65f1-8000-0344bbbf16db', 'b2a1efa8-26e9-dc0b-1070-4063e5dd4ea4', 1, 'branch:to:check_policy', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f200a70-304b-6439-8001-e9e9fc86cebf', '3ac62690-aed9-e034-7d8c-50b64d5583e6', 0, 'plan', 'msgpack', '\x85a86465636973696f6ea361736ba7726561736f6e7392d928526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2ed943546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea77061796d656e748aa26964ab73616d706c655f35303030a56f72646572a435303030a6656d61696c7391b8637573746f6d657235303030406578616d706c652e636f6da6616d6f756e74a63132302e3030a863757272656e6379a3555344a7706169645f6f6eaa323032362d31322d3230a86469737075746564c2a7726566756e647390a375726cc0a673616d706c65c3a6616d6f756e74a63132302e3030ad6f746865725f6d61746368657390', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f200a70-304b-6439-8001-e9e9fc86cebf', '3ac62690-aed9-e034-7d8c-50b64d5583e6', 1, 'branch:to:acknowledge', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f200a70-30e9-609d-8002-d1b728beae69', 'bd3264ad-ec26-3fab-7721-c436305caacb', 0, 'holding_error', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f200a70-30e9-609d-8002-d1b728beae69', 'bd3264ad-ec26-3fab-7721-c436305caacb', 1, 'branch:to:gate', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f200a70-30f1-6a41-8003-ceae1a2ac49e', 'ee1eccce-8d47-155b-288e-59c26e110ae2', -3, '__interrupt__', 'msgpack', '\x91c803b80293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756586a87175657374696f6ebd526566756e6420243132302e3030206f6e206f7264657220353030303fa9726174696f6e616c65d96c526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2e20546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea7636f6e7465787485ae437573746f6d65722077726f7465b8506c6561736520726566756e64206f726465722035303030a75061796d656e74d944243132302e303020666f72206f7264657220353030302c207061696420323020446563203230323620627920637573746f6d657235303030406578616d706c652e636f6daf4561726c69657220726566756e6473a46e6f6e65b05374696c6c20726566756e6461626c65a7243132302e3030a64c6564676572be53616d706c65206c65646765723a206e6f206d6f6e6579206d6f7665732eac616c7465726e61746976657392d93a456469742074686520616d6f756e742c20746f20726566756e64206120646966666572656e742070617274206f6620746865207061796d656e74d94252656a6563742c20616e64206f666665722061207265706c6163656d656e74206f722073746f7265206372656469742066726f6d207468652068656c70206465736ba6616374696f6e83a46e616d65ac69737375655f726566756e64a46172677383a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca63132302e3030a863757272656e6379a3555344a77061796d656e74ab73616d706c655f35303030a6736368656d6183a474797065a66f626a656374a8726571756972656491a6616d6f756e74aa70726f7065727469657383a6616d6f756e7484a474797065a66e756d626572b06578636c75736976654d696e696d756d00a76d6178696d756dc7180093a7646563696d616ca7446563696d616ca63132302e3030aa6d756c7469706c654f66c7160093a7646563696d616ca7446563696d616ca4302e3031a863757272656e637982a474797065a6737472696e67a8726561644f6e6c79c3a77061796d656e7482a474797065a6737472696e67a8726561644f6e6c79c3a96465636973696f6e7393a7617070726f7665a465646974a672656a656374a26964d9206539613664366139313534613234613637373139613932353939306537633364af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoints VALUES ('waiting', '', '1f200a70-2841-6f47-bfff-d66f26843890', NULL, NULL, '{"v": 4, "id": "1f200a70-2841-6f47-bfff-d66f26843890", "ts": "2026-12-25T21:06:10.365792+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.23414385138689398"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('waiting', '', '1f200a70-284b-68b9-8000-9aea1cf42915', '1f200a70-2841-6f47-bfff-d66f26843890', NULL, '{"v": 4, "id": "1f200a70-284b-68b9-8000-9aea1cf42915", "ts": "2026-12-25T21:06:10.369729+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.23414385138689398"}}, "channel_values": {"amount": 1, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.7926699156158046", "__start__": "00000000000000000000000000000002.0.7926699156158046", "branch:to:ask": "00000000000000000000000000000002.0.7926699156158046"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('half', '', '1f200a70-2996-68e6-bfff-64a884ca2de1', NULL, NULL, '{"v": 4, "id": "1f200a70-2996-68e6-bfff-64a884ca2de1", "ts": "2026-12-25T21:06:10.505325+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.5438177072312498"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('half', '', '1f200a70-2999-6566-8000-f1eb8b71329f', '1f200a70-2996-68e6-bfff-64a884ca2de1', NULL, '{"v": 4, "id": "1f200a70-2999-6566-8000-f1eb8b71329f", "ts": "2026-12-25T21:06:10.506468+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5438177072312498"}}, "channel_values": {"amount": 450, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.12471436630339616", "__start__": "00000000000000000000000000000002.0.12471436630339616", "branch:to:ask": "00000000000000000000000000000002.0.12471436630339616"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f200a70-2c6c-679d-bfff-b4d22cbfbac2', NULL, NULL, '{"v": 4, "id": "1f200a70-2c6c-679d-bfff-b4d22cbfbac2", "ts": "2026-12-25T21:06:10.802654+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.6096495585008413"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f200a70-2c6f-6669-8000-862e0db6c5b8', '1f200a70-2c6c-679d-bfff-b4d22cbfbac2', NULL, '{"v": 4, "id": "1f200a70-2c6f-6669-8000-862e0db6c5b8", "ts": "2026-12-25T21:06:10.803847+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6096495585008413"}}, "channel_values": {"amount": 3, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.989444186718617", "__start__": "00000000000000000000000000000002.0.989444186718617", "branch:to:ask": "00000000000000000000000000000002.0.989444186718617"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f200a70-2d76-6f32-8001-1027364f8607', '1f200a70-2c6f-6669-8000-862e0db6c5b8', NULL, '{"v": 4, "id": "1f200a70-2d76-6f32-8001-1027364f8607", "ts": "2026-12-25T21:06:10.911807+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.989444186718617"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6096495585008413"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.989444186718617", "__start__": "00000000000000000000000000000002.0.989444186718617", "branch:to:ask": "00000000000000000000000000000002.0.989444186718617"}}, "channel_values": {"amount": 3, "branch:to:confirm": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.9056539457264119", "amount": "00000000000000000000000000000002.0.989444186718617", "__start__": "00000000000000000000000000000002.0.989444186718617", "branch:to:ask": "00000000000000000000000000000003.0.9056539457264119", "branch:to:confirm": "00000000000000000000000000000003.0.9056539457264119"}, "updated_channels": ["branch:to:confirm", "first"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f200a70-2d7f-6d6a-8002-c5fb94708ab1', '1f200a70-2d76-6f32-8001-1027364f8607', NULL, '{"v": 4, "id": "1f200a70-2d7f-6d6a-8002-c5fb94708ab1", "ts": "2026-12-25T21:06:10.915448+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.989444186718617"}, "confirm": {"branch:to:confirm": "00000000000000000000000000000003.0.9056539457264119"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6096495585008413"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.989444186718617", "__start__": "00000000000000000000000000000002.0.989444186718617", "branch:to:ask": "00000000000000000000000000000002.0.989444186718617"}}, "channel_values": {"amount": 3, "branch:to:act": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.9056539457264119", "amount": "00000000000000000000000000000002.0.989444186718617", "__start__": "00000000000000000000000000000002.0.989444186718617", "branch:to:act": "00000000000000000000000000000004.0.25089362501107326", "branch:to:ask": "00000000000000000000000000000003.0.9056539457264119", "branch:to:confirm": "00000000000000000000000000000004.0.25089362501107326"}, "updated_channels": ["branch:to:act"]}', '{"step": 2, "source": "loop", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f200a70-2e4b-6c75-bfff-fa375aa220f4', NULL, NULL, '{"v": 4, "id": "1f200a70-2e4b-6c75-bfff-fa375aa220f4", "ts": "2026-12-25T21:06:10.998990+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.49771395573076715"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f200a70-2e4f-6ed3-8000-3e5497120981', '1f200a70-2e4b-6c75-bfff-fa375aa220f4', NULL, '{"v": 4, "id": "1f200a70-2e4f-6ed3-8000-3e5497120981", "ts": "2026-12-25T21:06:11.000687+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.49771395573076715"}}, "channel_values": {"amount": 4, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.3209551829184101", "__start__": "00000000000000000000000000000002.0.3209551829184101", "branch:to:ask": "00000000000000000000000000000002.0.3209551829184101"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f200a70-2f63-6ff4-8001-a492e6aa78aa', '1f200a70-2e4f-6ed3-8000-3e5497120981', NULL, '{"v": 4, "id": "1f200a70-2f63-6ff4-8001-a492e6aa78aa", "ts": "2026-12-25T21:06:11.113760+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.3209551829184101"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.49771395573076715"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.3209551829184101", "__start__": "00000000000000000000000000000002.0.3209551829184101", "branch:to:ask": "00000000000000000000000000000002.0.3209551829184101"}}, "channel_values": {"amount": 4, "branch:to:confirm": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.1484532491704229", "amount": "00000000000000000000000000000002.0.3209551829184101", "__start__": "00000000000000000000000000000002.0.3209551829184101", "branch:to:ask": "00000000000000000000000000000003.0.1484532491704229", "branch:to:confirm": "00000000000000000000000000000003.0.1484532491704229"}, "updated_channels": ["branch:to:confirm", "first"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f200a70-302c-6505-bfff-945786911c73', NULL, NULL, '{"v": 4, "id": "1f200a70-302c-6505-bfff-945786911c73", "ts": "2026-12-25T21:06:11.195799+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.4978681158202869"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f200a70-302e-65f1-8000-0344bbbf16db', '1f200a70-302c-6505-bfff-945786911c73', NULL, '{"v": 4, "id": "1f200a70-302e-65f1-8000-0344bbbf16db", "ts": "2026-12-25T21:06:11.196658+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.4978681158202869"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:classify": null}, "channel_versions": {"body": "00000000000000000000000000000002.0.5694451291360672", "__start__": "00000000000000000000000000000002.0.5694451291360672", "ticket_id": "00000000000000000000000000000002.0.5694451291360672", "branch:to:classify": "00000000000000000000000000000002.0.5694451291360672"}, "updated_channels": ["body", "branch:to:classify", "ticket_id"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f200a70-304b-6439-8001-e9e9fc86cebf', '1f200a70-302e-65f1-8000-0344bbbf16db', NULL, '{"v": 4, "id": "1f200a70-304b-6439-8001-e9e9fc86cebf", "ts": "2026-12-25T21:06:11.208482+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.0.5694451291360672"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.4978681158202869"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:check_policy": null}, "channel_versions": {"body": "00000000000000000000000000000002.0.5694451291360672", "reading": "00000000000000000000000000000003.0.7123287246045893", "__start__": "00000000000000000000000000000002.0.5694451291360672", "ticket_id": "00000000000000000000000000000002.0.5694451291360672", "branch:to:classify": "00000000000000000000000000000003.0.7123287246045893", "branch:to:check_policy": "00000000000000000000000000000003.0.7123287246045893"}, "updated_channels": ["branch:to:check_policy", "reading"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f200a70-30e9-609d-8002-d1b728beae69', '1f200a70-304b-6439-8001-e9e9fc86cebf', NULL, '{"v": 4, "id": "1f200a70-30e9-609d-8002-d1b728beae69", "ts": "2026-12-25T21:06:11.273110+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.0.5694451291360672"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.4978681158202869"}, "check_policy": {"branch:to:check_policy": "00000000000000000000000000000003.0.7123287246045893"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:acknowledge": null}, "channel_versions": {"body": "00000000000000000000000000000002.0.5694451291360672", "plan": "00000000000000000000000000000004.0.24530283610524362", "reading": "00000000000000000000000000000003.0.7123287246045893", "__start__": "00000000000000000000000000000002.0.5694451291360672", "ticket_id": "00000000000000000000000000000002.0.5694451291360672", "branch:to:classify": "00000000000000000000000000000003.0.7123287246045893", "branch:to:acknowledge": "00000000000000000000000000000004.0.24530283610524362", "branch:to:check_policy": "00000000000000000000000000000004.0.24530283610524362"}, "updated_channels": ["branch:to:acknowledge", "plan"]}', '{"step": 2, "source": "loop", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f200a70-30f1-6a41-8003-ceae1a2ac49e', '1f200a70-30e9-609d-8002-d1b728beae69', NULL, '{"v": 4, "id": "1f200a70-30f1-6a41-8003-ceae1a2ac49e", "ts": "2026-12-25T21:06:11.276633+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.0.5694451291360672"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.4978681158202869"}, "acknowledge": {"branch:to:acknowledge": "00000000000000000000000000000004.0.24530283610524362"}, "check_policy": {"branch:to:check_policy": "00000000000000000000000000000003.0.7123287246045893"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "holding_error": null, "branch:to:gate": null}, "channel_versions": {"body": "00000000000000000000000000000002.0.5694451291360672", "plan": "00000000000000000000000000000004.0.24530283610524362", "reading": "00000000000000000000000000000003.0.7123287246045893", "__start__": "00000000000000000000000000000002.0.5694451291360672", "ticket_id": "00000000000000000000000000000002.0.5694451291360672", "holding_error": "00000000000000000000000000000005.0.7428544727785371", "branch:to:gate": "00000000000000000000000000000005.0.7428544727785371", "branch:to:classify": "00000000000000000000000000000003.0.7123287246045893", "branch:to:acknowledge": "00000000000000000000000000000005.0.7428544727785371", "branch:to:check_policy": "00000000000000000000000000000004.0.24530283610524362"}, "updated_channels": ["branch:to:gate", "holding_error"]}', '{"step": 3, "source": "loop", "parents": {}, "sayso_turn": 1}');
INSERT INTO public.sayso_audit VALUES (1, '2026-12-25 21:06:10.303752+00', 'submitted', 'waiting', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (2, '2026-12-25 21:06:10.336975+00', 'running', 'waiting', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (3, '2026-12-25 21:06:10.384274+00', 'asked', 'waiting', 'gate_ebc2d0d3b7613704df858baa', NULL, '{"question": "Pay 1?", "action": "pay", "args": {"amount": 1}, "rule": "", "channel": "C0APPROVALS"}', '{"rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (4, '2026-12-25 21:06:10.384274+00', 'waiting', 'waiting', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (5, '2026-12-25 21:06:10.475461+00', 'submitted', 'half', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (6, '2026-12-25 21:06:10.49907+00', 'running', 'half', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (7, '2026-12-25 21:06:10.51479+00', 'asked', 'half', 'gate_e33d5537335fdf67758421ca', NULL, '{"question": "Pay 450?", "action": "pay", "args": {"amount": 450}, "rule": "large", "channel": "C0APPROVALS"}', '{"rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (8, '2026-12-25 21:06:10.51479+00', 'waiting', 'half', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (9, '2026-12-25 21:06:10.602908+00', 'seconded', 'half', 'gate_e33d5537335fdf67758421ca', 'U0ALICE', '{"args": {"amount": 450}, "rule": "large"}', NULL);
INSERT INTO public.sayso_audit VALUES (10, '2026-12-25 21:06:10.784847+00', 'submitted', 'failed', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (11, '2026-12-25 21:06:10.795385+00', 'running', 'failed', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (12, '2026-12-25 21:06:10.815671+00', 'asked', 'failed', 'gate_a1c004be2ef22f7e576da51f', NULL, '{"question": "Pay 3?", "action": "pay", "args": {"amount": 3}, "rule": "", "channel": "C0APPROVALS"}', '{"rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (13, '2026-12-25 21:06:10.815671+00', 'waiting', 'failed', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (14, '2026-12-25 21:06:10.876518+00', 'approved', 'failed', 'gate_a1c004be2ef22f7e576da51f', 'U0ALICE', '{"action": "pay", "args": {"amount": 3}, "approvers": ["U0ALICE"], "rule": "", "note": null}', NULL);
INSERT INTO public.sayso_audit VALUES (15, '2026-12-25 21:06:10.890848+00', 'running', 'failed', NULL, NULL, '{"attempt": 2}', NULL);
INSERT INTO public.sayso_audit VALUES (16, '2026-12-25 21:06:10.926753+00', 'failed', 'failed', NULL, NULL, '{}', '{"error": "RuntimeError: The bank is closed"}');
INSERT INTO public.sayso_audit VALUES (17, '2026-12-25 21:06:10.982348+00', 'submitted', 'declined', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (18, '2026-12-25 21:06:10.992455+00', 'running', 'declined', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (19, '2026-12-25 21:06:11.00682+00', 'asked', 'declined', 'gate_cf215f1fbae94c87650b74a1', NULL, '{"question": "Pay 4?", "action": "pay", "args": {"amount": 4}, "rule": "", "channel": "C0APPROVALS"}', '{"rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (20, '2026-12-25 21:06:11.00682+00', 'waiting', 'declined', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (21, '2026-12-25 21:06:11.076822+00', 'rejected', 'declined', 'gate_cf215f1fbae94c87650b74a1', 'U0ALICE', '{"action": "pay", "args": {"amount": 4}, "approvers": [], "rule": "", "note": null}', NULL);
INSERT INTO public.sayso_audit VALUES (22, '2026-12-25 21:06:11.099064+00', 'running', 'declined', NULL, NULL, '{"attempt": 2}', NULL);
INSERT INTO public.sayso_audit VALUES (23, '2026-12-25 21:06:11.120641+00', 'asked', 'declined', 'gate_6309208f959a3634f145144f', NULL, '{"question": "Tell the customer?", "action": null, "args": {}, "rule": "", "channel": "C0APPROVALS"}', '{"rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (24, '2026-12-25 21:06:11.120641+00', 'waiting', 'declined', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (25, '2026-12-25 21:06:11.176242+00', 'submitted', 'ticket', NULL, NULL, '{"graph": "triage", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (26, '2026-12-25 21:06:11.191811+00', 'running', 'ticket', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (27, '2026-12-25 21:06:11.290429+00', 'asked', 'ticket', 'gate_dbfc290cff3b80b7796e4a27', NULL, '{"question": "Refund $120.00 on order 5000?", "action": "issue_refund", "args": {"amount": "120.00", "currency": "USD", "payment": "sample_5000"}, "rule": "", "channel": "C0APPROVALS"}', '{"rationale": "Refunds of $50.00 or more need a person. The ticket has no email address to show that the payment is theirs.", "context": {"Customer wrote": "Please refund order 5000", "Payment": "$120.00 for order 5000, paid 20 Dec 2026 by customer5000@example.com", "Earlier refunds": "none", "Still refundable": "$120.00", "Ledger": "Sample ledger: no money moves."}, "links": {}, "alternatives": ["Edit the amount, to refund a different part of the payment", "Reject, and offer a replacement or store credit from the help desk"]}');
INSERT INTO public.sayso_audit VALUES (28, '2026-12-25 21:06:11.290429+00', 'waiting', 'ticket', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (29, '2026-12-25 21:06:11.955629+00', 'submitted', 'queued', NULL, NULL, '{"graph": "triage", "turn": 1}', NULL);
INSERT INTO public.sayso_gates VALUES (1, 'gate_ebc2d0d3b7613704df858baa', 'waiting', 1, 'pay', 'd90e52537a5e40e61901aa93a0570e28', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, '9b17e6c1e1caa289b1e08be10cb343cb', '', 'C0APPROVALS', false, false, NULL, '2026-12-25 21:06:10.384274+00', 'pay', NULL, '[]', '{}', '{"text": "Pay 1?", "rationale": "", "context": {}, "links": {}, "alternatives": [], "action": "pay", "args": {"amount": 1}, "fixed_args": {}, "schema": {}, "decisions": ["approve", "reject"], "call_id": null, "digest": "76440677350c451dea615feff5b37c07"}');
INSERT INTO public.sayso_gates VALUES (2, 'gate_e33d5537335fdf67758421ca', 'half', 1, 'pay', '76fd348113166626710977dac955033f', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, '9b17e6c1e1caa289b1e08be10cb343cb', 'large', 'C0APPROVALS', false, false, NULL, '2026-12-25 21:06:10.51479+00', 'pay', NULL, '["U0ALICE"]', '{}', '{"text": "Pay 450?", "rationale": "", "context": {}, "links": {}, "alternatives": [], "action": "pay", "args": {"amount": 450}, "fixed_args": {}, "schema": {}, "decisions": ["approve", "reject"], "call_id": null, "digest": "04984851ddcd3eea1b3f6647578b8831"}');
INSERT INTO public.sayso_gates VALUES (3, 'gate_a1c004be2ef22f7e576da51f', 'failed', 1, 'pay', '1066380f397c9ba026059aae5834f44f', NULL, 'approved', 'closed', NULL, NULL, NULL, 0, 'approve', 'U0ALICE', '2026-12-25 21:06:10.876518+00', NULL, '9b17e6c1e1caa289b1e08be10cb343cb', '', 'C0APPROVALS', false, false, NULL, '2026-12-25 21:06:10.815671+00', 'pay', 0.060847, '["U0ALICE"]', '{}', '{"text": "Pay 3?", "rationale": "", "context": {}, "links": {}, "alternatives": [], "action": "pay", "args": {"amount": 3}, "fixed_args": {}, "schema": {}, "decisions": ["approve", "reject"], "call_id": null, "digest": "83d4d64dc5933743a07d6b3b9699bf9c"}');
INSERT INTO public.sayso_gates VALUES (4, 'gate_cf215f1fbae94c87650b74a1', 'declined', 1, 'pay', '66d8fafd9ea9587403173388f533ba0f', NULL, 'rejected', 'closed', NULL, NULL, NULL, 0, 'reject', 'U0ALICE', '2026-12-25 21:06:11.076822+00', NULL, '9b17e6c1e1caa289b1e08be10cb343cb', '', 'C0APPROVALS', false, false, NULL, '2026-12-25 21:06:11.00682+00', 'pay', 0.070002, '[]', '{}', '{"text": "Pay 4?", "rationale": "", "context": {}, "links": {}, "alternatives": [], "action": "pay", "args": {"amount": 4}, "fixed_args": {}, "schema": {}, "decisions": ["approve", "reject"], "call_id": null, "digest": "c7fde953288f0be0a5a9af8d6eae9e58"}');
INSERT INTO public.sayso_gates VALUES (5, 'gate_6309208f959a3634f145144f', 'declined', 1, 'pay', 'e5638b20e76ea5f8c432972cd2ba05a1', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, '9b17e6c1e1caa289b1e08be10cb343cb', '', 'C0APPROVALS', false, false, NULL, '2026-12-25 21:06:11.120641+00', NULL, NULL, '[]', '{}', '{"text": "Tell the customer?", "rationale": "", "context": {}, "links": {}, "alternatives": [], "action": null, "args": {}, "fixed_args": {}, "schema": {}, "decisions": ["approve", "reject"], "call_id": null, "digest": "57c1df084e98aa994180df346e4c4bfb"}');
INSERT INTO public.sayso_gates VALUES (6, 'gate_dbfc290cff3b80b7796e4a27', 'ticket', 1, 'triage', 'e9a6d6a9154a24a67719a925990e7c3d', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, '9b17e6c1e1caa289b1e08be10cb343cb', '', 'C0APPROVALS', false, false, NULL, '2026-12-25 21:06:11.290429+00', 'issue_refund', NULL, '[]', '{}', '{"text": "Refund $120.00 on order 5000?", "rationale": "Refunds of $50.00 or more need a person. The ticket has no email address to show that the payment is theirs.", "context": {"Customer wrote": "Please refund order 5000", "Payment": "$120.00 for order 5000, paid 20 Dec 2026 by customer5000@example.com", "Earlier refunds": "none", "Still refundable": "$120.00", "Ledger": "Sample ledger: no money moves."}, "links": {}, "alternatives": ["Edit the amount, to refund a different part of the payment", "Reject, and offer a replacement or store credit from the help desk"], "action": "issue_refund", "args": {"amount": "120.00", "currency": "USD", "payment": "sample_5000"}, "fixed_args": {}, "schema": {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "number", "exclusiveMinimum": 0, "maximum": 120.0, "multipleOf": 0.01}, "currency": {"type": "string", "readOnly": true}, "payment": {"type": "string", "readOnly": true}}}, "decisions": ["approve", "edit", "reject"], "call_id": null, "digest": "1e5553c53a7a44a9625a9bb130441411"}');
INSERT INTO public.sayso_inputs VALUES ('waiting', '{"amount": 1}', NULL);
INSERT INTO public.sayso_inputs VALUES ('half', '{"amount": 450}', NULL);
INSERT INTO public.sayso_inputs VALUES ('failed', '{"amount": 3}', NULL);
INSERT INTO public.sayso_inputs VALUES ('declined', '{"amount": 4}', NULL);
INSERT INTO public.sayso_inputs VALUES ('ticket', '{"ticket_id": "ticket", "body": "Please refund order 5000"}', NULL);
INSERT INTO public.sayso_inputs VALUES ('queued', '{"ticket_id": "queued", "body": "Please refund order 5001"}', NULL);
INSERT INTO public.sayso_messages VALUES ('card:gate_ebc2d0d3b7613704df858baa:C0APPROVALS', 'card', 'C0APPROVALS', 'waiting', 'gate_ebc2d0d3b7613704df858baa', NULL, '{}', 'sent', 1798232770.458681, '1798232770.463391', 'http://127.0.0.1:38465/archives/C0APPROVALS/p1798232770463391', NULL);
INSERT INTO public.sayso_messages VALUES ('card:gate_e33d5537335fdf67758421ca:C0APPROVALS', 'card', 'C0APPROVALS', 'half', 'gate_e33d5537335fdf67758421ca', NULL, '{}', 'sent', 1798232770.5683434, '1798232770.571168', 'http://127.0.0.1:38465/archives/C0APPROVALS/p1798232770571168', NULL);
INSERT INTO public.sayso_messages VALUES ('card:gate_a1c004be2ef22f7e576da51f:C0APPROVALS', 'card', 'C0APPROVALS', 'failed', 'gate_a1c004be2ef22f7e576da51f', NULL, '{}', 'sent', 1798232770.8553023, '1798232770.858427', 'http://127.0.0.1:38465/archives/C0APPROVALS/p1798232770858427', NULL);
INSERT INTO public.sayso_messages VALUES ('failure:failed:1', 'failure', 'C0APPROVALS', 'failed', 'gate_a1c004be2ef22f7e576da51f', 'card:gate_a1c004be2ef22f7e576da51f:C0APPROVALS', '{"status": "failed", "text": null, "error": "RuntimeError: The bank is closed", "number": 1}', 'sent', 1798232770.9758654, '1798232770.978062', 'http://127.0.0.1:38465/archives/C0APPROVALS/p1798232770978062?thread_ts=1798232770.858427&cid=C0APPROVALS', NULL);
INSERT INTO public.sayso_messages VALUES ('card:gate_cf215f1fbae94c87650b74a1:C0APPROVALS', 'card', 'C0APPROVALS', 'declined', 'gate_cf215f1fbae94c87650b74a1', NULL, '{}', 'sent', 1798232771.0431745, '1798232771.050629', 'http://127.0.0.1:38465/archives/C0APPROVALS/p1798232771050629', NULL);
INSERT INTO public.sayso_messages VALUES ('card:gate_6309208f959a3634f145144f:C0APPROVALS', 'card', 'C0APPROVALS', 'declined', 'gate_6309208f959a3634f145144f', NULL, '{}', 'sent', 1798232771.1669116, '1798232771.170448', 'http://127.0.0.1:38465/archives/C0APPROVALS/p1798232771170448', NULL);
INSERT INTO public.sayso_messages VALUES ('card:gate_dbfc290cff3b80b7796e4a27:C0APPROVALS', 'card', 'C0APPROVALS', 'ticket', 'gate_dbfc290cff3b80b7796e4a27', NULL, '{}', 'sent', 1798232771.329323, '1798232771.332132', 'http://127.0.0.1:38465/archives/C0APPROVALS/p1798232771332132', NULL);
INSERT INTO public.sayso_requests VALUES ('digest:2026-12-25T09:00:00', '');
INSERT INTO public.sayso_requests VALUES ('dcf0d708540c45643763f2b81dbc9adb', 'waiting');
INSERT INTO public.sayso_requests VALUES ('fd663f5cb96967d414b79b69047e7c0c', 'half');
INSERT INTO public.sayso_requests VALUES ('d878e2690db626f18ca2724368e6bc1b', 'failed');
INSERT INTO public.sayso_requests VALUES ('75ceff33a83f890b679bdf7d3cd8ce8f', 'declined');
INSERT INTO public.sayso_requests VALUES ('7ddb13a99b887aa1244545403026ed34', 'ticket');
INSERT INTO public.sayso_requests VALUES ('642ab285016a9a0aa9000e953be06ff6', 'queued');
INSERT INTO public.sayso_runs VALUES ('waiting', 'pay', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f200a70-284b-68b9-8000-9aea1cf42915', NULL, '', '', false, '2026-12-25 21:06:10.303752+00', '2026-12-25 21:06:10.384274+00');
INSERT INTO public.sayso_runs VALUES ('half', 'pay', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f200a70-2999-6566-8000-f1eb8b71329f', NULL, '', '', false, '2026-12-25 21:06:10.475461+00', '2026-12-25 21:06:10.51479+00');
INSERT INTO public.sayso_runs VALUES ('failed', 'pay', 'failed', NULL, NULL, 'RuntimeError: The bank is closed', 1, 1, 2, 1, true, '1f200a70-2c6f-6669-8000-862e0db6c5b8', NULL, 'C0APPROVALS', '', false, '2026-12-25 21:06:10.784847+00', '2026-12-25 21:06:10.926753+00');
INSERT INTO public.sayso_runs VALUES ('declined', 'pay', 'waiting', NULL, NULL, NULL, 1, 2, 2, 0, true, '1f200a70-2f63-6ff4-8001-a492e6aa78aa', NULL, '', '', false, '2026-12-25 21:06:10.982348+00', '2026-12-25 21:06:11.120641+00');
INSERT INTO public.sayso_runs VALUES ('ticket', 'triage', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f200a70-30f1-6a41-8003-ceae1a2ac49e', NULL, '', '', false, '2026-12-25 21:06:11.176242+00', '2026-12-25 21:06:11.290429+00');
INSERT INTO public.sayso_runs VALUES ('queued', 'triage', 'queued', NULL, NULL, NULL, 1, 0, 0, 0, true, NULL, NULL, '', '', false, '2026-12-25 21:06:11.955629+00', '2026-12-25 21:06:11.955629+00');
INSERT INTO public.sayso_tallies VALUES ('C0APPROVALS', 'large', false, 1);
INSERT INTO public.sayso_tallies VALUES ('C0APPROVALS', '', false, 3);
INSERT INTO public.sayso_version VALUES ('0001');
SELECT pg_catalog.setval('public.sayso_audit_number_seq', 29, true);
SELECT pg_catalog.setval('public.sayso_gates_number_seq', 6, true);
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
ALTER TABLE ONLY public.sayso_messages
    ADD CONSTRAINT sayso_messages_pkey PRIMARY KEY (id);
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
ALTER TABLE ONLY public.triage_reservations
    ADD CONSTRAINT triage_reservations_pkey PRIMARY KEY (ticket_id, payment_id);
ALTER TABLE ONLY public.triage_sample_refunds
    ADD CONSTRAINT triage_sample_refunds_pkey PRIMARY KEY (key);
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
CREATE INDEX ix_triage_reservations_at ON public.triage_reservations USING btree (at);
CREATE INDEX ix_triage_reservations_customer ON public.triage_reservations USING btree (customer);
CREATE INDEX ix_triage_sample_refunds_payment_id ON public.triage_sample_refunds USING btree (payment_id);
CREATE INDEX sayso_audit_by_actor ON public.sayso_audit USING btree (actor, number);
CREATE INDEX sayso_audit_by_run ON public.sayso_audit USING btree (thread_id, number);
CREATE INDEX sayso_audit_by_time ON public.sayso_audit USING btree (at);
CREATE INDEX sayso_gates_by_audience ON public.sayso_gates USING btree (status, rule, escalated, number);
CREATE INDEX sayso_gates_by_decided_at ON public.sayso_gates USING btree (decided_at);
CREATE INDEX sayso_gates_by_due_at ON public.sayso_gates USING btree (due_at);
CREATE INDEX sayso_gates_by_policy ON public.sayso_gates USING btree (status, policy);
CREATE INDEX sayso_gates_by_requester ON public.sayso_gates USING btree (requested_by, status, number);
CREATE INDEX sayso_gates_by_run ON public.sayso_gates USING btree (thread_id, number);
CREATE INDEX sayso_gates_by_status ON public.sayso_gates USING btree (status, number);
CREATE INDEX sayso_messages_by_problem ON public.sayso_messages USING btree (problem);
CREATE INDEX sayso_messages_by_run ON public.sayso_messages USING btree (thread_id);
CREATE INDEX sayso_messages_by_state ON public.sayso_messages USING btree (state);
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